// The C macros of the Tracy profiler, recorded by Tickline, for C99 and C++11 and later. As with
// Tracy, they do nothing unless TRACY_ENABLE is defined. docs/moving.md says what each becomes.
//
// They end in a semicolon, because programs use them both with and without one.

#ifndef TICKLINE_COMPAT_TRACY_C_H
#define TICKLINE_COMPAT_TRACY_C_H

#ifdef __cplusplus
extern "C++" {  // Programs include C headers inside extern "C".
#endif
#include "detail/events.h"
#include "detail/fibers.h"
#include "detail/locks.h"
#include "detail/plots.h"
#ifdef __cplusplus
}
#endif

// NOLINTBEGIN(bugprone-macro-parentheses): some arguments are names that are declared.

typedef tl_zone TracyCZoneCtx;
typedef tl_impl_tracy_lock* TracyCLockCtx;
typedef tl_impl_tracy_lock* TracyCSharedLockCtx;

// A function, since a constant that a program ignores would draw a warning.
TL_IMPL_INLINE int tl_impl_tracy_begin_sampling(void) {
  return 0;
}

#define TracyCSetThreadName(name) TL_IMPL_TRACY_DO(TL_THREAD(name));
#define TracyCIsConnected TL_IMPL_TRACY_VALUE(tl_is_recording(), 0)
#define TracyCIsStarted TL_IMPL_TRACY_RECORDS

#define TL_IMPL_TRACY_ZONE(zone, name, color, depth, active) \
  TL_IMPL_UNUSED TracyCZoneCtx zone = {0};                   \
  TL_IMPL_TRACY_BEGIN(zone, name, color, depth, active);

#define TracyCZone(zone, active) TL_IMPL_TRACY_ZONE(zone, TL_IMPL_NULL, 0, TRACY_CALLSTACK, active)
#define TracyCZoneN(zone, name, active) TL_IMPL_TRACY_ZONE(zone, name, 0, TRACY_CALLSTACK, active)
#define TracyCZoneC(zone, color, active) \
  TL_IMPL_TRACY_ZONE(zone, TL_IMPL_NULL, color, TRACY_CALLSTACK, active)
#define TracyCZoneNC(zone, name, color, active) \
  TL_IMPL_TRACY_ZONE(zone, name, color, TRACY_CALLSTACK, active)
#define TracyCZoneS(zone, depth, active) TL_IMPL_TRACY_ZONE(zone, TL_IMPL_NULL, 0, depth, active)
#define TracyCZoneNS(zone, name, depth, active) TL_IMPL_TRACY_ZONE(zone, name, 0, depth, active)
#define TracyCZoneCS(zone, color, depth, active) \
  TL_IMPL_TRACY_ZONE(zone, TL_IMPL_NULL, color, depth, active)
#define TracyCZoneNCS(zone, name, color, depth, active) \
  TL_IMPL_TRACY_ZONE(zone, name, color, depth, active)
// The copy lets the argument be a call's result.
#define TracyCZoneEnd(zone) \
  TL_IMPL_TRACY_DO(const tl_zone tl_impl_ended = (zone); TL_LEAVE_ZONE(tl_impl_ended));

#define TracyCZoneText(zone, text, bytes) TL_IMPL_TRACY_DO(tl_impl_tracy_text(zone, text, bytes));
#define TracyCZoneName(zone, text, bytes) TL_IMPL_TRACY_DO(tl_impl_tracy_name(zone, text, bytes));
#define TracyCZoneValue(zone, value) TL_IMPL_TRACY_DO(tl_impl_tracy_value(zone, value));
#define TracyCZoneTextF(zone, ...) TL_IMPL_TRACY_ANNOTATE(zone, TL_SUBLABEL(__VA_ARGS__));
#define TracyCZoneNameF(zone, ...) TL_IMPL_TRACY_ANNOTATE(zone, TL_LABEL(__VA_ARGS__));

#define TracyCFrameMark TL_IMPL_TRACY_FRAME(TL_FRAME, TL_IMPL_NULL);
#define TracyCFrameMarkNamed(name) TL_IMPL_TRACY_FRAME(TL_FRAME, name);
#define TracyCFrameMarkStart(name) TL_IMPL_TRACY_FRAME(TL_FRAME_BEGIN, name);
#define TracyCFrameMarkEnd(name) TL_IMPL_TRACY_FRAME(TL_FRAME_END, name);

#define TracyCPlot(name, value) TL_IMPL_TRACY_PLOT(name, TL_IMPL_CAST(double, value));
#define TracyCPlotF(name, value) TracyCPlot(name, TL_IMPL_CAST(float, value))
#define TracyCPlotI(name, value) TL_IMPL_TRACY_PLOT(name, TL_IMPL_CAST(int64_t, value));
#define TracyCPlotConfig(name, format, step, fill, color)     \
  TL_IMPL_TRACY_DO((void)(step), (void)(fill), (void)(color), \
                   tl_impl_tracy_configure_plot(name, TL_IMPL_CAST(int, format)));

#define TracyCMessage(text, bytes) TL_IMPL_TRACY_MESSAGE(text, bytes, 0, TRACY_CALLSTACK);
#define TracyCMessageC(text, bytes, color) \
  TL_IMPL_TRACY_MESSAGE(text, bytes, color, TRACY_CALLSTACK);
#define TracyCMessageS(text, bytes, depth) TL_IMPL_TRACY_MESSAGE(text, bytes, 0, depth);
#define TracyCMessageCS(text, bytes, color, depth) TL_IMPL_TRACY_MESSAGE(text, bytes, color, depth);
#define TracyCMessageL(text) TL_IMPL_TRACY_LITERAL(text, 0, TRACY_CALLSTACK);
#define TracyCMessageLC(text, color) TL_IMPL_TRACY_LITERAL(text, color, TRACY_CALLSTACK);
#define TracyCMessageLS(text, depth) TL_IMPL_TRACY_LITERAL(text, 0, depth);
#define TracyCMessageLCS(text, color, depth) TL_IMPL_TRACY_LITERAL(text, color, depth);
#define TracyCAppInfo(text, bytes) TL_IMPL_TRACY_APP_INFO(text, bytes);

#define TracyCAlloc(address, bytes) TL_IMPL_TRACY_ALLOC(TL_IMPL_TRACY_HEAP, address, bytes, 0);
#define TracyCAllocS(address, bytes, depth) \
  TL_IMPL_TRACY_ALLOC(TL_IMPL_TRACY_HEAP, address, bytes, depth);
#define TracyCAllocN(address, bytes, pool) TL_IMPL_TRACY_ALLOC(pool, address, bytes, 0);
#define TracyCAllocNS(address, bytes, depth, pool) TL_IMPL_TRACY_ALLOC(pool, address, bytes, depth);
#define TracyCFree(address) TL_IMPL_TRACY_FREE(TL_IMPL_TRACY_HEAP, address, 0);
#define TracyCFreeS(address, depth) TL_IMPL_TRACY_FREE(TL_IMPL_TRACY_HEAP, address, depth);
#define TracyCFreeN(address, pool) TL_IMPL_TRACY_FREE(pool, address, 0);
#define TracyCFreeNS(address, depth, pool) TL_IMPL_TRACY_FREE(pool, address, depth);
// The plain forms are safe before main and after it too.
#define TracyCSecureAlloc TracyCAlloc
#define TracyCSecureAllocS TracyCAllocS
#define TracyCSecureAllocN TracyCAllocN
#define TracyCSecureAllocNS TracyCAllocNS
#define TracyCSecureFree TracyCFree
#define TracyCSecureFreeS TracyCFreeS
#define TracyCSecureFreeN TracyCFreeN
#define TracyCSecureFreeNS TracyCFreeNS

#define TL_IMPL_TRACY_STEP(lock, step) TL_IMPL_TRACY_DO(tl_impl_tracy_lock_step(lock, step));

#define TracyCLockAnnounce(lock) TL_IMPL_TRACY_DO((lock) = tl_impl_tracy_new_lock(#lock));
#define TracyCLockTerminate(lock) TL_IMPL_TRACY_DO(tl_impl_tracy_delete_lock(lock));
#define TracyCLockCustomName(lock, name, bytes) \
  TL_IMPL_TRACY_DO(tl_impl_tracy_rename(lock, name, bytes));
#define TracyCLockBeforeLock(lock) TL_IMPL_TRACY_STEP(lock, TL_IMPL_LOCK_WAIT)
#define TracyCLockAfterLock(lock) TL_IMPL_TRACY_STEP(lock, TL_IMPL_LOCK_ACQUIRED)
#define TracyCLockAfterTryLock(lock, is_taken) \
  TL_IMPL_TRACY_STEP(lock, (is_taken) ? TL_IMPL_LOCK_ACQUIRED : TL_IMPL_LOCK_FAILED)
#define TracyCLockAfterUnlock(lock) TL_IMPL_TRACY_STEP(lock, TL_IMPL_LOCK_RELEASED)

#define TracyCSharedLockAnnounce TracyCLockAnnounce
#define TracyCSharedLockTerminate TracyCLockTerminate
#define TracyCSharedLockCustomName TracyCLockCustomName
#define TracyCSharedLockBeforeLock TracyCLockBeforeLock
#define TracyCSharedLockAfterLock TracyCLockAfterLock
#define TracyCSharedLockAfterTryLock TracyCLockAfterTryLock
#define TracyCSharedLockAfterUnlock TracyCLockAfterUnlock
#define TracyCSharedLockBeforeSharedLock(lock) TL_IMPL_TRACY_STEP(lock, TL_IMPL_LOCK_WAIT_SHARED)
#define TracyCSharedLockAfterSharedLock(lock) TL_IMPL_TRACY_STEP(lock, TL_IMPL_LOCK_ACQUIRED_SHARED)
#define TracyCSharedLockAfterTrySharedLock(lock, is_taken) \
  TL_IMPL_TRACY_STEP(lock, (is_taken) ? TL_IMPL_LOCK_ACQUIRED_SHARED : TL_IMPL_LOCK_FAILED)
#define TracyCSharedLockAfterSharedUnlock TracyCLockAfterUnlock

#define TracyCFiberEnter(name) TL_IMPL_TRACY_FIBER(name);
#define TracyCFiberLeave TL_IMPL_TRACY_FIBER(TL_IMPL_NULL);

// These have no counterpart, and record nothing.
#define TracyCZoneColor(zone, color) TL_IMPL_TRACY_DO((void)(zone), (void)(color));
#define TracyCLockMark(lock) TL_IMPL_TRACY_DO((void)(lock));
#define TracyCSharedLockMark TracyCLockMark
#define TracyCFrameImage(image, width, height, offset, flip) \
  TL_IMPL_TRACY_IMAGE(image, width, height, offset, flip);
#define TracyCMemoryDiscard(pool) TL_IMPL_TRACY_DO((void)(pool));
#define TracyCMemoryDiscardS(pool, depth) TL_IMPL_TRACY_DO((void)(pool), (void)(depth));
#define TracyCSecureMemoryDiscard TracyCMemoryDiscard
#define TracyCSecureMemoryDiscardS TracyCMemoryDiscardS
#define TracyCBeginSamplingProfiling() tl_impl_tracy_begin_sampling()
#define TracyCEndSamplingProfiling() ((void)0)

// NOLINTEND(bugprone-macro-parentheses)

#endif

// The macros of the Tracy profiler, recorded by Tickline, for C++11 and later. As with Tracy, they
// do nothing unless TRACY_ENABLE is defined. docs/moving.md says what each becomes.
//
// In a macro's name, N adds a name, C a colour, S a call stack, V a zone's variable and F a format.

#ifndef TICKLINE_COMPAT_TRACY_HPP
#define TICKLINE_COMPAT_TRACY_HPP

#include "../common/TracyColor.hpp"
#include "../common/TracySystem.hpp"
#include "detail/fibers.h"
#include "detail/types.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses): some arguments are types, or names that are declared.

// The variable of ZoneScoped has one name, so an inner one hides an outer one on purpose.
#if defined(TRACY_ALLOW_SHADOW_WARNING)
#define TL_IMPL_TRACY_MAY_SHADOW(declaration) declaration;
#elif defined(TL_IMPL_GNU)
// clang-format off
#define TL_IMPL_TRACY_MAY_SHADOW(declaration)                                      \
  _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wshadow\"")    \
  declaration;                                                                     \
  _Pragma("GCC diagnostic pop")
// clang-format on
#else
#define TL_IMPL_TRACY_MAY_SHADOW(declaration) __pragma(warning(suppress : 4456)) declaration;
#endif

#define SuppressVarShadowWarning(declaration) TL_IMPL_TRACY_MAY_SHADOW(declaration)

// These end in a semicolon, because programs use them both with and without one.
#define TL_IMPL_TRACY_SCOPED(name, color, depth)                     \
  TL_IMPL_TRACY_MAY_SHADOW(::tracy::ScopedZone ___tracy_scoped_zone) \
  TL_IMPL_TRACY_BEGIN(___tracy_scoped_zone.tl_impl_zone, name, color, depth, true);
#define TL_IMPL_TRACY_NAMED(zone, name, color, depth, active) \
  ::tracy::ScopedZone zone;                                   \
  TL_IMPL_TRACY_BEGIN(zone.tl_impl_zone, name, color, depth, active);
#define TL_IMPL_TRACY_TRANSIENT(zone, name, color, depth, active) \
  ::tracy::ScopedZone zone;                                       \
  TL_IMPL_TRACY_BEGIN_TRANSIENT(zone.tl_impl_zone, name, color, depth, active);

#define ZoneScoped TL_IMPL_TRACY_SCOPED(TL_IMPL_NULL, 0, TRACY_CALLSTACK)
#define ZoneScopedN(name) TL_IMPL_TRACY_SCOPED(name, 0, TRACY_CALLSTACK)
#define ZoneScopedC(color) TL_IMPL_TRACY_SCOPED(TL_IMPL_NULL, color, TRACY_CALLSTACK)
#define ZoneScopedNC(name, color) TL_IMPL_TRACY_SCOPED(name, color, TRACY_CALLSTACK)
#define ZoneScopedS(depth) TL_IMPL_TRACY_SCOPED(TL_IMPL_NULL, 0, depth)
#define ZoneScopedNS(name, depth) TL_IMPL_TRACY_SCOPED(name, 0, depth)
#define ZoneScopedCS(color, depth) TL_IMPL_TRACY_SCOPED(TL_IMPL_NULL, color, depth)
#define ZoneScopedNCS(name, color, depth) TL_IMPL_TRACY_SCOPED(name, color, depth)

#define ZoneNamed(zone, active) TL_IMPL_TRACY_NAMED(zone, TL_IMPL_NULL, 0, TRACY_CALLSTACK, active)
#define ZoneNamedN(zone, name, active) TL_IMPL_TRACY_NAMED(zone, name, 0, TRACY_CALLSTACK, active)
#define ZoneNamedC(zone, color, active) \
  TL_IMPL_TRACY_NAMED(zone, TL_IMPL_NULL, color, TRACY_CALLSTACK, active)
#define ZoneNamedNC(zone, name, color, active) \
  TL_IMPL_TRACY_NAMED(zone, name, color, TRACY_CALLSTACK, active)
#define ZoneNamedS(zone, depth, active) TL_IMPL_TRACY_NAMED(zone, TL_IMPL_NULL, 0, depth, active)
#define ZoneNamedNS(zone, name, depth, active) TL_IMPL_TRACY_NAMED(zone, name, 0, depth, active)
#define ZoneNamedCS(zone, color, depth, active) \
  TL_IMPL_TRACY_NAMED(zone, TL_IMPL_NULL, color, depth, active)
#define ZoneNamedNCS(zone, name, color, depth, active) \
  TL_IMPL_TRACY_NAMED(zone, name, color, depth, active)

// Only these take a name that is no constant.
#define ZoneTransient(zone, active) \
  TL_IMPL_TRACY_TRANSIENT(zone, TL_IMPL_NULL, 0, TRACY_CALLSTACK, active)
#define ZoneTransientN(zone, name, active) \
  TL_IMPL_TRACY_TRANSIENT(zone, name, 0, TRACY_CALLSTACK, active)
#define ZoneTransientC(zone, color, active) \
  TL_IMPL_TRACY_TRANSIENT(zone, TL_IMPL_NULL, color, TRACY_CALLSTACK, active)
#define ZoneTransientNC(zone, name, color, active) \
  TL_IMPL_TRACY_TRANSIENT(zone, name, color, TRACY_CALLSTACK, active)
#define ZoneTransientS(zone, depth, active) \
  TL_IMPL_TRACY_TRANSIENT(zone, TL_IMPL_NULL, 0, depth, active)
#define ZoneTransientNS(zone, name, depth, active) \
  TL_IMPL_TRACY_TRANSIENT(zone, name, 0, depth, active)
#define ZoneTransientCS(zone, color, depth, active) \
  TL_IMPL_TRACY_TRANSIENT(zone, TL_IMPL_NULL, color, depth, active)
#define ZoneTransientNCS(zone, name, color, depth, active) \
  TL_IMPL_TRACY_TRANSIENT(zone, name, color, depth, active)

#define ZoneTextV(zone, text, bytes) TL_IMPL_TRACY_DO((zone).Text(text, bytes))
#define ZoneNameV(zone, text, bytes) TL_IMPL_TRACY_DO((zone).Name(text, bytes))
#define ZoneValueV(zone, value) TL_IMPL_TRACY_DO((zone).Value(value))
#define ZoneColorV(zone, color) TL_IMPL_TRACY_DO((zone).Color(color))
#define ZoneTextVF(zone, ...) TL_IMPL_TRACY_ANNOTATE((zone).tl_impl_zone, TL_SUBLABEL(__VA_ARGS__))
#define ZoneNameVF(zone, ...) TL_IMPL_TRACY_ANNOTATE((zone).tl_impl_zone, TL_LABEL(__VA_ARGS__))
#define ZoneIsActiveV(zone) TL_IMPL_TRACY_VALUE((zone).IsActive(), false)

#define ZoneText(text, bytes) ZoneTextV(___tracy_scoped_zone, text, bytes)
#define ZoneName(text, bytes) ZoneNameV(___tracy_scoped_zone, text, bytes)
#define ZoneValue(value) ZoneValueV(___tracy_scoped_zone, value)
#define ZoneColor(color) ZoneColorV(___tracy_scoped_zone, color)
#define ZoneTextF(...) ZoneTextVF(___tracy_scoped_zone, __VA_ARGS__)
#define ZoneNameF(...) ZoneNameVF(___tracy_scoped_zone, __VA_ARGS__)
#define ZoneIsActive ZoneIsActiveV(___tracy_scoped_zone)

#define FrameMark TL_IMPL_TRACY_FRAME(TL_FRAME, TL_IMPL_NULL)
#define FrameMarkNamed(name) TL_IMPL_TRACY_FRAME(TL_FRAME, name)
#define FrameMarkStart(name) TL_IMPL_TRACY_FRAME(TL_FRAME_BEGIN, name)
#define FrameMarkEnd(name) TL_IMPL_TRACY_FRAME(TL_FRAME_END, name)

#define TracySectionEnter(...) TL_IMPL_TRACY_VALUE(tl_impl_tracy_enter_section(__VA_ARGS__), 0u)
#define TracySectionEnterCategory(category, ...) \
  TL_IMPL_TRACY_VALUE(((void)(category), tl_impl_tracy_enter_section(__VA_ARGS__)), 0u)
#define TracySectionLeave(section) TL_IMPL_TRACY_DO(tl_impl_tracy_leave_section(section))

#define TracyPlot(name, value) TL_IMPL_TRACY_PLOT(name, value)
#define TracyPlotConfig(name, ...) TL_IMPL_TRACY_DO(tl_impl_tracy_configure(name, __VA_ARGS__))

#define TracyMessage(text, bytes) TL_IMPL_TRACY_MESSAGE(text, bytes, 0, TRACY_CALLSTACK)
#define TracyMessageC(text, bytes, color) TL_IMPL_TRACY_MESSAGE(text, bytes, color, TRACY_CALLSTACK)
#define TracyMessageS(text, bytes, depth) TL_IMPL_TRACY_MESSAGE(text, bytes, 0, depth)
#define TracyMessageCS(text, bytes, color, depth) TL_IMPL_TRACY_MESSAGE(text, bytes, color, depth)
#define TracyMessageL(text) TL_IMPL_TRACY_LITERAL(text, 0, TRACY_CALLSTACK)
#define TracyMessageLC(text, color) TL_IMPL_TRACY_LITERAL(text, color, TRACY_CALLSTACK)
#define TracyMessageLS(text, depth) TL_IMPL_TRACY_LITERAL(text, 0, depth)
#define TracyMessageLCS(text, color, depth) TL_IMPL_TRACY_LITERAL(text, color, depth)
#define TracyAppInfo(text, bytes) TL_IMPL_TRACY_APP_INFO(text, bytes)
// It ends with a text, or with a size and a text.
#define TracyLogString(severity, color, depth, ...) \
  TL_IMPL_TRACY_DO((void)(color); TL_IMPL_TRACY_LOG_HERE(severity, depth, __VA_ARGS__))

#if TL_IMPL_TRACY_RECORDS
#define LockableBase(type) ::tracy::Lockable<type>
#define SharedLockableBase(type) ::tracy::SharedLockable<type>
#define TracyLockableN(type, lock, name) \
  tracy::Lockable<type> lock {           \
    name                                 \
  }
#define TracySharedLockableN(type, lock, name) \
  tracy::SharedLockable<type> lock {           \
    name                                       \
  }
#define LockableName(lock, name, bytes) (lock).CustomName(name, bytes)
#else
#define LockableBase(type) type
#define SharedLockableBase(type) type
#define TracyLockableN(type, lock, name) type lock
#define TracySharedLockableN(type, lock, name) type lock
#define LockableName(lock, name, bytes) TL_IMPL_TRACY_DO((void)(lock), (void)(name), (void)(bytes))
#endif
#define TracyLockable(type, lock) TracyLockableN(type, lock, #type " " #lock)
#define TracySharedLockable(type, lock) TracySharedLockableN(type, lock, #type " " #lock)

#define TracyAlloc(address, bytes) TL_IMPL_TRACY_ALLOC(TL_IMPL_TRACY_HEAP, address, bytes, 0)
#define TracyAllocS(address, bytes, depth) \
  TL_IMPL_TRACY_ALLOC(TL_IMPL_TRACY_HEAP, address, bytes, depth)
#define TracyAllocN(address, bytes, pool) TL_IMPL_TRACY_ALLOC(pool, address, bytes, 0)
#define TracyAllocNS(address, bytes, depth, pool) TL_IMPL_TRACY_ALLOC(pool, address, bytes, depth)
#define TracyFree(address) TL_IMPL_TRACY_FREE(TL_IMPL_TRACY_HEAP, address, 0)
#define TracyFreeS(address, depth) TL_IMPL_TRACY_FREE(TL_IMPL_TRACY_HEAP, address, depth)
#define TracyFreeN(address, pool) TL_IMPL_TRACY_FREE(pool, address, 0)
#define TracyFreeNS(address, depth, pool) TL_IMPL_TRACY_FREE(pool, address, depth)
// The plain forms are safe before main and after it too.
#define TracySecureAlloc TracyAlloc
#define TracySecureAllocS TracyAllocS
#define TracySecureAllocN TracyAllocN
#define TracySecureAllocNS TracyAllocNS
#define TracySecureFree TracyFree
#define TracySecureFreeS TracyFreeS
#define TracySecureFreeN TracyFreeN
#define TracySecureFreeNS TracyFreeNS

#define TracyFiberEnter(name) TL_IMPL_TRACY_FIBER(name)
#define TracyFiberEnterHint(name, hint) TL_IMPL_TRACY_FIBER(((void)(hint), (name)))
#define TracyFiberLeave TL_IMPL_TRACY_FIBER(TL_IMPL_NULL)

#define TracyIsConnected TL_IMPL_TRACY_VALUE(tl_is_recording() != 0, false)
#define TracyIsStarted (TL_IMPL_TRACY_RECORDS != 0)

// These have no counterpart, and record nothing.
#define LockMark(lock) TL_IMPL_TRACY_DO((void)(lock))
#define FrameImage TL_IMPL_TRACY_IMAGE
#define TracyMemoryDiscard(pool) TL_IMPL_TRACY_DO((void)(pool))
#define TracyMemoryDiscardS(pool, depth) TL_IMPL_TRACY_DO((void)(pool), (void)(depth))
#define TracySecureMemoryDiscard TracyMemoryDiscard
#define TracySecureMemoryDiscardS TracyMemoryDiscardS
#define TracySectionSetup(category, ...) \
  TL_IMPL_TRACY_DO((void)(category), (void)sizeof(tl_impl_tracy_enter_section(__VA_ARGS__)))
#define TracySetProgramName(name) TL_IMPL_TRACY_DO((void)(name))
#define TracyParameterRegister(callback, data) TL_IMPL_TRACY_DO((void)(callback), (void)(data))
#define TracyParameterSetup(index, name, type, value) \
  TL_IMPL_TRACY_DO((void)(index), (void)(name), (void)(type), (void)(value))
#define TracyParamTypeInt 0
#define TracyParamTypeBool 1
#define TracyParamTypeTrigger 2
#define TracySourceCallbackRegister TracyParameterRegister
#define TracyNoop ((void)0)

// NOLINTEND(bugprone-macro-parentheses)

#endif

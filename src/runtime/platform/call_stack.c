// Records the caller's stack as places in files, which the recorder can name after the process or
// its plug-in is gone.

#include "runtime/platform/call_stack.h"

#include "runtime/platform/platform.h"

static void record_stack(const void* innermost, bool is_for_message) {
  if (!tl_is_recording()) return;
  const TlCallerState state = tl_rt_shield_caller();
  enum { kOwnFrames = 8 };  // At most; a sanitizer adds some.
  void* addresses[kOwnFrames + kTlMaxStackFrames];
  const int count = tl_rt_walk_stack(addresses, kOwnFrames + kTlMaxStackFrames);
  int first = 0;
  while (first < count && addresses[first] != innermost) ++first;
  const uint32_t frame_count =
      (uint32_t)(count - first < kTlMaxStackFrames ? count - first : kTlMaxStackFrames);
  struct {
    TlStackRecord head;
    TlStackFrame frames[kTlMaxStackFrames];
  } record = {{is_for_message, frame_count}};
  const TlCaller caller = tl_rt_enter_api();
  if (caller.cursor != NULL) {
    tl_rt_place_frames(caller, addresses + first, frame_count, record.frames);
    caller.owner->record(caller.cursor, kTlRecordStack, &record,
                         (sizeof(TlStackRecord) + frame_count * sizeof(TlStackFrame)) / 8);
  }
  tl_rt_restore_caller(state);
}

__attribute__((noinline)) void tl_attach_stack(void) {
  record_stack(__builtin_return_address(0), false);
}

__attribute__((noinline)) void tl_impl_stack_for_message(void) {
  record_stack(__builtin_return_address(0), true);
}

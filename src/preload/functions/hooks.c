#include "preload/functions/hooks.h"

#include <errno.h>
#include <pthread.h>
#include <sys/mman.h>

#include "preload/core/wrap.h"
#include "preload/functions/sites.h"

GROUP(AutoFunctions, "Auto functions");

typedef struct Frame {
  const void* function;
  uintptr_t stack_pointer;
  uint32_t level;  // 0 if it has no zone.
} Frame;

// The first frame of a stack stands for none, so that there is always one to compare with.
enum { kStackFrames = 1 << 16 };
static Frame no_frames[1];

// The frames are mapped apart, because thread-local storage comes out of every thread's stack.
typedef struct Stack {
  Frame* top;
  Frame* deepest_recorded;
  tl_impl_cursor* cursor;
  Frame* frames;
  uint64_t frames_without_room;
} Stack;

static __thread Stack stack = {.top = no_frames, .deepest_recorded = no_frames};
static pthread_key_t stack_key;
static bool has_stack_key;

static void free_stack(void* frames) {
  stack = (Stack){.top = no_frames, .deepest_recorded = no_frames};
  munmap(frames, kStackFrames * sizeof(Frame));
}

__attribute__((constructor(102))) static void create_stack_key(void) {
  has_stack_key = pthread_key_create(&stack_key, free_stack) == 0;
}

static bool map_stack(void) {
  const int saved_errno = errno;
  Frame* frames = mmap(NULL, kStackFrames * sizeof(Frame), PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (frames != MAP_FAILED) {
    const uint32_t depth = options.function_depth;
    stack.frames = stack.top = frames;
    stack.cursor = tl_impl_load_cursor();
    TL_IMPL_BARRIER();
    stack.deepest_recorded =
        frames + (depth != 0 && depth < kStackFrames ? depth : kStackFrames - 1);
    if (has_stack_key) pthread_setspecific(stack_key, frames);
  }
  errno = saved_errno;
  return frames != MAP_FAILED;
}

// A signal handler may push its own at any moment, so the frame is claimed before it is filled.
static inline Frame* push(const void* function, uintptr_t stack_pointer) {
  Frame* frame = ++stack.top;
  TL_IMPL_BARRIER();
  frame->function = function;
  frame->stack_pointer = stack_pointer;
  return frame;
}

__attribute__((noinline)) static void begin_slowly(Frame* frame) {
  // An instrumented malloc may be called while a site is being defined.
  static __thread bool is_defining;
  frame->level = 0;
  if (is_defining || frame > stack.deepest_recorded || !RECORDS(AutoFunctions)) return;
  is_defining = true;
  tl_impl_site site = {.id = site_of_function(frame->function, &tl_impl_group_AutoFunctions)};
  is_defining = false;
  if (site.id != 0)
    frame->level = tl_impl_begin_slowly(&site, TL_IMPL_NAMED_BY_FUNCTION, tl_impl_name_of(""));
}

__attribute__((noinline)) static void enter_slowly(const void* function, uintptr_t stack_pointer) {
  if (stack.frames == NULL && !(RECORDS(AutoFunctions) && map_stack())) return;
  if (stack.top != stack.frames + kStackFrames - 1) {
    begin_slowly(push(function, stack_pointer));
  } else if (stack.frames_without_room++ == 0) {
    // It matches no exit, which sends each to leave_slowly.
    stack.top->function = (const char*)stack.top->function + 1;
    if (options.function_depth == 0)
      tl_impl_warn("(calls_too_deep)calls deeper than %d were left out", kStackFrames - 1);
  }
}

EXPORTED void __cyg_profile_func_enter(void* function, void* caller) {
  (void)caller;
  const uintptr_t stack_pointer = (uintptr_t)__builtin_dwarf_cfa();
  const FunctionSite* site = first_site_for(function);
  const bool is_known = __atomic_load_n(&site->function, __ATOMIC_RELAXED) == function;
  const uint32_t id = __atomic_load_n(&site->id, __ATOMIC_ACQUIRE);
  if (!TL_IMPL_LIKELY(is_known && id != 0 && stack.top < stack.deepest_recorded &&
                      TL_IMPL_READ_GATE() == TL_IMPL_GATE_ON && TL_IMPL_IS_ON(AutoFunctions))) {
    return enter_slowly(function, stack_pointer);
  }
  Frame* frame = push(function, stack_pointer);
  frame->level = tl_impl_try_write(stack.cursor, TL_IMPL_CLASS_BEGIN, id);
  if (!TL_IMPL_LIKELY(frame->level != 0)) begin_slowly(frame);
}

static void unwind_to(Frame* frame) {
  uint32_t lowest_level = 0;
  for (const Frame* left = stack.top; left != frame; --left) {
    if (left->level != 0) lowest_level = left->level;
  }
  stack.top = frame;
  if (lowest_level != 0) tl_unwind_zones(lowest_level - 1);
}

static void note_room(void) {
  stack.frames_without_room = 0;
  stack.top->function = (const char*)stack.top->function - 1;
}

// Clang calls no hook for the functions that an exception leaves.
__attribute__((noinline)) static void leave_slowly(const void* function) {
  if (stack.frames_without_room != 0) {
    if (--stack.frames_without_room == 0) note_room();
    return;
  }
  Frame* frame = stack.top;
  while (frame->function != NULL && frame->function != function) --frame;
  if (frame->function == NULL) return;  // It began before the recording.
  unwind_to(frame);
  tl_impl_end(&frame->level);
  --stack.top;
}

EXPORTED void __cyg_profile_func_exit(void* function, void* caller) {
  (void)caller;
  const Frame* frame = stack.top;
  if (!TL_IMPL_LIKELY(frame->function == function)) return leave_slowly(function);
  const uint32_t level = frame->level;
  TL_IMPL_BARRIER();
  --stack.top;
  if (level != 0 && !TL_IMPL_LIKELY(TL_IMPL_READ_GATE() == TL_IMPL_GATE_ON &&
                                    tl_impl_try_write(stack.cursor, TL_IMPL_CLASS_END, level))) {
    tl_impl_end_slowly(level);
  }
}

void abandon_functions_below(uintptr_t stack_pointer) {
  Frame* frame = stack.top;
  while (frame->function != NULL && frame->stack_pointer < stack_pointer) --frame;
  // A function that calls setjmp is never inlined, but those inlined into it share its pointer.
  while (frame->function != NULL && frame[-1].stack_pointer == stack_pointer) --frame;
  if (frame != stack.top && stack.frames_without_room != 0) note_room();
  unwind_to(frame);
}

#include "preload/threads/watched.h"

#include "context/auto_settings.h"
#include "preload/core/modules.h"

uint64_t watch_words[kWatchSlots];
Watched watched[kWatchSlots];

static uint32_t define_variable(tl_impl_address place, const void* kind_pointer) {
  const ObjectKind* kind = kind_pointer;
  return tl_impl_define_lock_at(place, 0, kind->noun, kind->is_condition);
}

enum { kMaxOuterCalls = 7, kMaxNounBytes = 16, kOffsetDigits = 8 };

typedef struct Waiting {
  ObjectKind kind;
  const StackFrame* frame;
} Waiting;

// Unoptimised C++ reaches a lock through several small functions of std, which keep frame pointers.
// Nothing else is followed: an unwinder takes locks and allocates, and the caller may be malloc.
static const StackFrame* small_outer_frame(const StackFrame* frame) {
  enum { kMaxFrameBytes = 384 };
  const uintptr_t bytes = (uintptr_t)frame->outer - (uintptr_t)frame;
  return bytes != 0 && bytes <= kMaxFrameBytes && bytes % sizeof *frame == 0 ? frame->outer : NULL;
}

static uint32_t define_by_caller(tl_impl_address place, const void* waiting_pointer) {
  const Waiting* waiting = waiting_pointer;
  const StackFrame* frame = waiting->frame;
  const uintptr_t bias = (uintptr_t)frame->return_address - 1 - place.offset;
  char text[kMaxNounBytes + kMaxOuterCalls * (1 + kOffsetDigits)];
  char* next = stpcpy(text, waiting->kind.noun);
  for (int calls = 0; calls < kMaxOuterCalls && (frame = small_outer_frame(frame)) != NULL;
       ++calls) {
    Module module;
    if (!find_module(frame->return_address, &module) || module.bias != bias) break;
    const uintptr_t offset = (uintptr_t)frame->return_address - 1 - bias;
    *next++ = TL_AUTO_OUTER_CALL_MARK;
    for (int digit = kOffsetDigits; digit-- > 0;)
      *next++ = "0123456789abcdef"[offset >> 4 * digit & 15];
  }
  *next = '\0';
  return tl_impl_define_lock_at(place, TL_IMPL_TRAIT_BY_CALLER, text, waiting->kind.is_condition);
}

static uint32_t name_of(const void* object, ObjectKind kind, const StackFrame* frame) {
  uint32_t name = define_at(object, define_variable, &kind);
  if (name == 0)
    name = define_at(frame->return_address - 1, define_by_caller, &(Waiting){kind, frame});
  return name != 0 ? name : tl_impl_define_lock(tl_impl_name_of(kind.noun), kind.is_condition);
}

Waiter add_waiter(const void* object, ObjectKind kind, const StackFrame* frame) {
  const uint64_t kWaiterMask = (1 << kWaiterBits) - 1;
  const uint64_t key = (uintptr_t)object << kWaiterBits;
  uint64_t* const word = &watch_words[slot_of(object)];
  Watched* const slot = &watched[slot_of(object)];
  const uint64_t now_ticks = tl_now_ticks();
  uint64_t seen = __atomic_load_n(word, __ATOMIC_ACQUIRE);
  for (;;) {
    const uint64_t waiters = seen & kWaiterMask;
    const bool is_ours = seen - waiters == key;
    if (waiters == kWaiterMask || (!is_ours && waiters != 0))
      return (Waiter){NULL, name_of(object, kind, frame)};
    // A holder reads these as soon as it sees the waiter.
    if (waiters == 0) STORE(slot->contended_ticks, now_ticks);
    if (!is_ours) {
      STORE(slot->name, name_of(object, kind, frame));
      STORE(slot->taken_ticks, 0);
    }
    if (__atomic_compare_exchange_n(word, &seen, key + waiters + 1, false, __ATOMIC_ACQ_REL,
                                    __ATOMIC_ACQUIRE)) {
      return (Waiter){slot, LOAD(slot->name)};
    }
  }
}

void remove_waiter(Waiter* waiter) {
  if (waiter->slot != NULL)
    __atomic_fetch_sub(&watch_words[waiter->slot - watched], 1, __ATOMIC_RELEASE);
  waiter->slot = NULL;
}

// The locks and conditions that a thread has had to wait for. All others cost one lookup.
//
// An object has one possible slot, and loses it to another once nobody waits for it. While another
// keeps it, its waits are still recorded, but not who held or signalled it.

#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "preload/core/start.h"
#include "preload/core/wrap.h"

GROUP(AutoWaits, "Auto waits");

enum { kWatchBits = 14, kWatchSlots = 1 << kWatchBits, kWaiterBits = 16 };

typedef struct Watched {
  uint32_t name;
  uint32_t signals;
  uint32_t idle_waiters;  // Those that have no transaction, and take their waker's.
  uint64_t contended_ticks;
  uint64_t taken_ticks;  // Only its holder writes this. 0 if it was taken before it was watched.
} Watched;

// The object's address << kWaiterBits | the threads that wait for it.
extern __attribute__((visibility("hidden"))) uint64_t watch_words[kWatchSlots];
extern __attribute__((visibility("hidden"))) Watched watched[kWatchSlots];

static inline uint32_t slot_of(const void* object) {
  return (uint32_t)((uintptr_t)object * 0x9e3779b97f4a7c15 >> (64 - kWatchBits));
}

// Negative if it is not watched.
static inline int waiters_of(const void* object) {
  const uint64_t rest = __atomic_load_n(&watch_words[slot_of(object)], __ATOMIC_ACQUIRE) ^
                        (uintptr_t)object << kWaiterBits;
  return rest >> kWaiterBits == 0 ? (int)rest : -1;
}

typedef struct ObjectKind {
  const char* noun;
  bool is_condition;
} ObjectKind;

typedef struct Waiter {
  Watched* slot;  // Null if another object has it.
  uint32_t name;
} Waiter;

// An object is named for its variable, or else for the function that first waited for it. The
// frame is the wrapper's.
Waiter add_waiter(const void* object, ObjectKind kind, const StackFrame* frame);
void remove_waiter(Waiter* waiter);

// Whether the thread is in a wait that the program has marked itself, as tickline::Mutex does.
static inline bool wait_is_marked(void) {
  return (tl_impl_load_cursor()->state & TL_IMPL_THREAD_WAITS) != 0;
}

#define LOAD(field) __atomic_load_n(&(field), __ATOMIC_RELAXED)
#define STORE(field, value) __atomic_store_n(&(field), value, __ATOMIC_RELAXED)

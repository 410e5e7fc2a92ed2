// The inlined part of a zone: read the counter, store one word, publish it. Everything rare makes
// it decline, and the caller then goes to the library.
//
// Modules built with different versions of Tickline share the gate and the cursor, so their layout
// and the words that they write are frozen.

#ifndef TICKLINE_DETAIL_HOT_PATH_H
#define TICKLINE_DETAIL_HOT_PATH_H

#include <stdint.h>

#include "compiler.h"

// Any other value of the gate means "on, but ask the library".
#define TL_IMPL_GATE_OFF 0u
#define TL_IMPL_GATE_ON 1u

// A word is `ticks since the base << 32 | payload << 2 | class`.
#define TL_IMPL_CLASS_BEGIN 1u  // The payload is a site.
#define TL_IMPL_CLASS_END 2u    // The payload is the zone's level: 1 for the outermost.

// Where a thread writes next.
typedef struct tl_impl_cursor {
  uint64_t* words;  // The thread's chunk. Its first 32 bits say how far the recorder may read.
  uint64_t base_ticks;
  uintptr_t busy;  // The stack pointer while an event is being written, else 0.
  uint32_t used_words;
  uint32_t limit_words;  // 0 sends the next event to the library.
  uint32_t depth;
  uint32_t state;  // The bits below.
} tl_impl_cursor;

#define TL_IMPL_THREAD_WAITS 1u    // It is recorded as waiting for a lock or a condition.
#define TL_IMPL_THREAD_IS_OURS 2u  // The runtime started it.

TL_IMPL_API const uint32_t* tl_impl_gate;
// This module's copy of the thread's cursor; null until the library has seen the thread.
TL_IMPL_API tl_impl_cursor* tl_impl_load_cursor(void);

#ifdef TL_IMPL_GNU

#define TL_IMPL_BARRIER() __atomic_signal_fence(__ATOMIC_SEQ_CST)
#define TL_IMPL_ACQUIRE(source) __atomic_load_n(source, __ATOMIC_ACQUIRE)
#define TL_IMPL_RELEASE(target, value) __atomic_store_n(target, value, __ATOMIC_RELEASE)
// A late start changes the pointer. ThreadSanitizer does not know that a load through it waits.
#ifdef __SANITIZE_THREAD__
#define TL_IMPL_POINTER_ORDER __ATOMIC_ACQUIRE
#elif defined(__has_feature)
#define TL_IMPL_POINTER_ORDER \
  (__has_feature(thread_sanitizer) ? __ATOMIC_ACQUIRE : __ATOMIC_RELAXED)
#else
#define TL_IMPL_POINTER_ORDER __ATOMIC_RELAXED
#endif
#define TL_IMPL_READ_THROUGH(pointer) \
  __atomic_load_n(__atomic_load_n(&(pointer), TL_IMPL_POINTER_ORDER), __ATOMIC_RELAXED)

#if defined(__x86_64__)
#define TL_IMPL_HAS_COUNTER 1
TL_IMPL_INLINE uint64_t tl_impl_read_counter(void) {
  return __builtin_ia32_rdtsc();
}
TL_IMPL_INLINE uintptr_t tl_impl_stack_pointer(void) {
  uintptr_t pointer;
  __asm__("mov{q %%rsp, %q0| %q0, rsp}" : "=r"(pointer));
  return pointer;
}
#elif defined(__aarch64__)
#define TL_IMPL_HAS_COUNTER 1
TL_IMPL_INLINE uint64_t tl_impl_read_counter(void) {
  uint64_t ticks;
  __asm__ __volatile__("mrs %0, cntvct_el0" : "=r"(ticks));
  return ticks;
}
TL_IMPL_INLINE uintptr_t tl_impl_stack_pointer(void) {
  uintptr_t pointer;
  __asm__("mov %0, sp" : "=r"(pointer));
  return pointer;
}
#endif

#else  // MSVC. Only x64 has a counter here, and there plain loads acquire and plain stores release.

#define TL_IMPL_ACQUIRE(source) (*(const volatile uint32_t*)(source))
#define TL_IMPL_READ_THROUGH(pointer) TL_IMPL_ACQUIRE(*(const uint32_t* const volatile*)&(pointer))

#if defined(_M_X64) && !defined(_M_ARM64EC)
#include <intrin.h>
#define TL_IMPL_HAS_COUNTER 1
#define TL_IMPL_BARRIER() _ReadWriteBarrier()
#define TL_IMPL_RELEASE(target, value) \
  (_ReadWriteBarrier(), (void)(*(volatile uint32_t*)(target) = (value)))
TL_IMPL_INLINE uint64_t tl_impl_read_counter(void) {
  return __rdtsc();
}
TL_IMPL_INLINE uintptr_t tl_impl_stack_pointer(void) {
  return (uintptr_t)_AddressOfReturnAddress();
}
#endif

#endif

#define TL_IMPL_READ_GATE() TL_IMPL_READ_THROUGH(tl_impl_gate)

// A shared library calls for the cursor: inlined access would be slow with the default TLS model,
// and the initial-exec model can make dlopen fail. So does a program with fibers: a compiler may
// keep the address of a thread's variable across a switch that returns on another thread.
#if defined(TL_IMPL_GNU) && defined(__ELF__) && (defined(__PIE__) || !defined(__PIC__)) && \
    !defined(TICKLINE_FIBERS)
TL_IMPL_API __thread tl_impl_cursor* tl_impl_thread_cursor;
#define TL_IMPL_CURSOR() tl_impl_thread_cursor
#else
#define TL_IMPL_CURSOR() tl_impl_load_cursor()
#endif

TL_IMPL_INLINE uint32_t* tl_impl_committed_words(void* chunk) {
  return TL_IMPL_CAST(uint32_t*, chunk);
}

// Begins a zone of this site, or ends the zone of this level. Returns the zone's level, or 0 if it
// declines. Every instruction counts here: the counter's own cost hides only a few.
TL_IMPL_INLINE uint32_t tl_impl_try_write(tl_impl_cursor* cursor, uint32_t word_class,
                                          uint32_t payload) {
#ifdef TL_IMPL_HAS_COUNTER
  if (TL_IMPL_LIKELY(cursor->busy == 0)) {
    cursor->busy = tl_impl_stack_pointer();
    TL_IMPL_BARRIER();
    {
      const int begins = word_class == TL_IMPL_CLASS_BEGIN;
      const uint32_t used_words = cursor->used_words;
      const uint32_t depth = cursor->depth;
      uint64_t* const words = cursor->words;
      const uint64_t header = payload << 2 | word_class;
      if (TL_IMPL_LIKELY(used_words < cursor->limit_words && (begins || depth == payload))) {
        const uint64_t delta_ticks = tl_impl_read_counter() - cursor->base_ticks;
        if (TL_IMPL_LIKELY(delta_ticks <= UINT32_MAX)) {
          const uint32_t level = begins ? depth + 1 : depth;
          words[used_words] = delta_ticks << 32 | header;
          cursor->used_words = used_words + 1;
          cursor->depth = begins ? level : level - 1;
          TL_IMPL_RELEASE(tl_impl_committed_words(words), used_words + 1);
          TL_IMPL_BARRIER();
          cursor->busy = 0;
          TL_IMPL_ASSUME(level != 0);
          return level;
        }
      }
    }
    TL_IMPL_BARRIER();
    cursor->busy = 0;
  }
#else
  (void)cursor, (void)word_class, (void)payload;
#endif
  return 0;
}

#endif

// Chooses between the system's clock and the program's own.

#include "runtime/platform/platform_clock.h"

#ifdef __x86_64__
#include <cpuid.h>
#endif

#include "context/machine_clock.h"
#include "runtime/platform/platform.h"
#include "wire/handshake.h"

static TlOwnClock chosen;  // Its `ns` is null until the choice is made.

// A local recorder and the kernel's events are on the system's clock. Threads that race here
// choose alike.
__attribute__((noinline)) static void choose_clock(void) {
  TlOwnClock clock = tl_rt_find_own_clock();
  if (clock.ns == NULL || *tl_rt_variable(TL_RECORDER_VARIABLE) != '\0')
    clock = (TlOwnClock){tl_rt_default_clock_ns, NULL};
  __atomic_store_n(&chosen.identity, clock.identity, __ATOMIC_RELAXED);
  __atomic_store_n(&chosen.ns, clock.ns, __ATOMIC_RELEASE);
}

// On some systems the search takes the loader's lock, which a signal handler must not.
__attribute__((constructor(101))) static void choose_at_load(void) {
  choose_clock();
}

static TlOwnClock chosen_clock(void) {
  if (__atomic_load_n(&chosen.ns, __ATOMIC_ACQUIRE) == NULL) choose_clock();
  return (TlOwnClock){__atomic_load_n(&chosen.ns, __ATOMIC_RELAXED),
                      __atomic_load_n(&chosen.identity, __ATOMIC_RELAXED)};
}

int64_t tl_rt_monotonic_ns(void) {
  return chosen_clock().ns();
}

uint64_t tl_rt_clock_identity(void) {
  const TlOwnClock clock = chosen_clock();
  if (clock.ns == tl_rt_default_clock_ns) return tl_machine_clock_identity();
  if (clock.identity != NULL) return tl_other_clock_identity(clock.identity());
  return tl_other_clock_identity(tl_machine_clock_identity() ^ tl_rt_image_id());
}

bool tl_rt_has_invariant_tsc(void) {
#ifdef __x86_64__
  unsigned eax, ebx, ecx, edx;
  return __get_cpuid(0x80000007, &eax, &ebx, &ecx, &edx) && (edx & 1u << 8) != 0;
#else
  return false;
#endif
}

uint64_t tl_rt_random_number(void) {
  uint64_t number = 0;
  if (tl_rt_fill_random(&number, sizeof number)) return number;
  return tl_other_clock_identity((uint64_t)tl_rt_unix_ns() ^ tl_rt_process_id() << 40);
}

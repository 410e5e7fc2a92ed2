// Clocks, memory and the process.

#include "runtime/platform/platform_windows.h"

#include <string.h>

#include "context/machine_clock.h"
#include "runtime/platform/platform.h"
#include "runtime/platform/platform_clock.h"

// RtlGenRandom, which the C runtime's rand_s() calls too. The SDK declares it inconsistently.
DECLSPEC_IMPORT BOOLEAN NTAPI SystemFunction036(void* bytes, ULONG count);

enum { kPageBytes = 4096, kNsPerSecond = 1000000000 };

static int64_t counter_hz(void) {
  static int64_t known;
  LARGE_INTEGER frequency = {.QuadPart = __atomic_load_n(&known, __ATOMIC_RELAXED)};
  if (frequency.QuadPart == 0) {
    QueryPerformanceFrequency(&frequency);
    __atomic_store_n(&known, frequency.QuadPart, __ATOMIC_RELAXED);
  }
  return frequency.QuadPart;
}

// The executable exports them, since the header says so.
TlOwnClock tl_rt_find_own_clock(void) {
  return (TlOwnClock){(int64_t(*)(void))tl_system_function(NULL, "tl_own_clock_ns"),
                      (uint64_t(*)(void))tl_system_function(NULL, "tl_own_clock_identity")};
}

int64_t tl_rt_default_clock_ns(void) {
  enum { kUsualHz = 10000000 };
  const int64_t hz = counter_hz();
  LARGE_INTEGER now;
  QueryPerformanceCounter(&now);
  if (hz == kUsualHz) return now.QuadPart * (kNsPerSecond / kUsualHz);
  return now.QuadPart / hz * kNsPerSecond + now.QuadPart % hz * kNsPerSecond / hz;
}

// The performance counter runs on in a suspend.
int64_t tl_rt_system_ns(void) {
  return tl_rt_default_clock_ns() - tl_machine_asleep_ns();
}

int64_t tl_rt_unix_ns(void) {
  FILETIME now;
  GetSystemTimePreciseAsFileTime(&now);
  return tl_rt_unix_ns_of(now);
}

// Windows tests the TSC, and falls back on one of the board's timers if it fails.
bool tl_rt_counter_is_trusted(void) {
  enum { kHpetHz = 14318180, kAcpiTimerHz = 3579545 };
  return tl_rt_has_invariant_tsc() && counter_hz() != kHpetHz && counter_hz() != kAcpiTimerHz;
}

uint64_t tl_rt_process_id(void) {
  return GetCurrentProcessId();
}

void* tl_rt_map_page_wiped_by_fork(void) {
  return tl_rt_map_zeros(kPageBytes);
}

void* tl_rt_map_zeros(size_t bytes) {
  return VirtualAlloc(NULL, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void tl_rt_unmap(void* memory, size_t bytes) {
  (void)bytes;
  VirtualFree(memory, 0, MEM_RELEASE);
}

// They stay committed, since committing them again could fail.
void tl_rt_give_back(void* memory, size_t bytes) {
  const uintptr_t start = ((uintptr_t)memory + kPageBytes - 1) / kPageBytes * kPageBytes;
  const uintptr_t end = ((uintptr_t)memory + bytes) / kPageBytes * kPageBytes;
  if (start >= end) return;
  VirtualAlloc((void*)start, end - start, MEM_RESET, PAGE_READWRITE);
  VirtualUnlock((void*)start, end - start);  // For unlocked pages, this leaves the working set.
}

bool tl_rt_fill_random(void* bytes, size_t count) {
  return SystemFunction036(bytes, (ULONG)count);
}

uint64_t tl_rt_image_id(void) {
  FILETIME created = {0, 0}, unused;
  GetProcessTimes(GetCurrentProcess(), &created, &unused, &unused, &unused);
  return (uint32_t)(created.dwLowDateTime ^ created.dwHighDateTime ^ GetCurrentProcessId() << 16);
}

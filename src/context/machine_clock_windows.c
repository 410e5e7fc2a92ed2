#include <string.h>

#include "context/machine_clock_system.h"
#include "context/system_function_windows.h"

// SYSTEM_TIMEOFDAY_INFORMATION, which the SDK declares only as 48 bytes.
typedef struct TimeOfDay {
  int64_t boot_time;  // It moves when the wall clock is set,
  int64_t unused[3];
  int64_t boot_time_bias;  // and this moves with it.
  int64_t sleep_time_bias;
} TimeOfDay;
enum { kTimeOfDayClass = 3 };

typedef LONG(WINAPI* QuerySystem)(int information_class, void* buffer, ULONG bytes, ULONG* used);
typedef void(WINAPI* QueryTime)(ULONGLONG* units);

size_t tl_machine_read_boot_name(unsigned char name[kTlBootNameBytes]) {
  const DWORD saved_error = GetLastError();
  struct {
    int64_t time;
    uint64_t pid;
    wchar_t host[MAX_COMPUTERNAME_LENGTH + 1];
  } boot = {0};
  const QuerySystem query =
      (QuerySystem)tl_system_function(L"ntdll.dll", "NtQuerySystemInformation");
  TimeOfDay times = {0};
  if (query != NULL && query(kTimeOfDayClass, &times, sizeof times, NULL) == 0) {
    boot.time = times.boot_time - times.boot_time_bias;
  } else {
    LARGE_INTEGER now;
    QueryPerformanceCounter(&now);
    boot.time = now.QuadPart;
    boot.pid = GetCurrentProcessId();
  }
  DWORD units = ARRAYSIZE(boot.host);
  GetComputerNameW(boot.host, &units);
  memcpy(name, &boot, sizeof boot);
  SetLastError(saved_error);
  return sizeof boot;
}

static void WINAPI query_awake_time(ULONGLONG* units) {
  QueryUnbiasedInterruptTime(units);
}

// Both clocks count 100 ns and move at the same interrupts. Before Windows 10 no suspend is seen.
int64_t tl_machine_least_asleep_ns(void) {
  static QueryTime known;
  QueryTime query_time = __atomic_load_n(&known, __ATOMIC_RELAXED);
  if (query_time == NULL) {
    query_time = (QueryTime)tl_system_function(L"kernelbase.dll", "QueryInterruptTime");
    if (query_time == NULL) query_time = query_awake_time;
    __atomic_store_n(&known, query_time, __ATOMIC_RELAXED);
  }
  ULONGLONG since_boot, awake;
  query_time(&since_boot);
  query_awake_time(&awake);
  return since_boot > awake ? (int64_t)(since_boot - awake) * 100 : 0;
}

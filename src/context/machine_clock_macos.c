#include <errno.h>
#include <stdlib.h>
#include <sys/sysctl.h>
#include <time.h>

#include "context/machine_clock_system.h"

enum { kRandomBytes = 16 };

size_t tl_machine_read_boot_name(unsigned char name[kTlBootNameBytes]) {
  const int saved_errno = errno;
  size_t bytes = kTlBootNameBytes;
  if (sysctlbyname("kern.bootsessionuuid", name, &bytes, NULL, 0) != 0 || bytes < kRandomBytes) {
    bytes = kRandomBytes;
    arc4random_buf(name, bytes);
  }
  errno = saved_errno;
  return bytes;
}

// Unlike Linux's, this CLOCK_MONOTONIC_RAW runs on in a suspend.
int64_t tl_machine_least_asleep_ns(void) {
  const uint64_t since_boot_ns = clock_gettime_nsec_np(CLOCK_MONOTONIC_RAW);
  return (int64_t)(since_boot_ns - clock_gettime_nsec_np(CLOCK_UPTIME_RAW));
}

#include "context/machine_clock.h"

#include <errno.h>
#include <fcntl.h>
#include <stddef.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
  // Shorter than any suspend. Two processes round differently only if the time asleep lies within
  // some tens of nanoseconds of a half unit.
  kAsleepUnitNs = 10000000,
  kMeasurements = 16,
};

static uint64_t mix(uint64_t hash, uint64_t value) {
  hash = (hash ^ value) * 0x9e3779b97f4a7c15;
  hash = (hash ^ hash >> 32) * 0xd6e8feb86659fd93;
  return hash ^ hash >> 32;
}

static uint64_t mix_bytes(uint64_t hash, const unsigned char* bytes, long count) {
  for (long at = 0; at < count; ++at) hash = mix(hash, bytes[at]);
  return hash;
}

// Through syscall(), which is no cancellation point.
static uint64_t mix_file(uint64_t hash, const char* path) {
  unsigned char text[128];
  const long fd = syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
  if (fd < 0) return hash;
  const long bytes = syscall(SYS_read, fd, text, sizeof text);
  syscall(SYS_close, fd);
  return mix_bytes(hash, text, bytes);
}

static uint64_t read_boot(void) {
  const uint64_t boot = mix_file(1, "/proc/sys/kernel/random/boot_id");
  if (boot != 1) return mix_file(boot, "/proc/self/timens_offsets");
  // Without /proc, nobody is known to share the clock. These bytes also seed the stack protector,
  // so they are folded into half their size.
  const unsigned char* random = (const unsigned char*)getauxval(AT_RANDOM);
  return random != NULL ? mix_bytes(1, random, 16) : (uint64_t)getpid();
}

static uint64_t boot_hash(void) {
  static uint64_t known;
  uint64_t hash = __atomic_load_n(&known, __ATOMIC_RELAXED);
  if (hash == 0) {
    const int saved_errno = errno;
    hash = read_boot() | 1;
    __atomic_store_n(&known, hash, __ATOMIC_RELAXED);
    errno = saved_errno;
  }
  return hash;
}

static int64_t read_ns(clockid_t clock) {
  struct timespec now = {0, 0};
  clock_gettime(clock, &now);
  return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

// Never more than the truth, since the clock that is subtracted is read later.
static int64_t least_asleep_ns(void) {
  const int64_t since_boot_ns = read_ns(CLOCK_BOOTTIME);
  return since_boot_ns - read_ns(CLOCK_MONOTONIC);
}

// The time asleep only grows, so a reading that was interrupted changes nothing.
static int64_t asleep_units(void) {
  static int64_t known_ns = INT64_MIN;
  int64_t asleep_ns = __atomic_load_n(&known_ns, __ATOMIC_RELAXED);
  int64_t best_ns = least_asleep_ns();
  if (best_ns - kAsleepUnitNs / 2 > asleep_ns) {
    for (int count = 0; count < kMeasurements; ++count) {
      const int64_t next_ns = least_asleep_ns();
      if (next_ns > best_ns) best_ns = next_ns;
    }
    if (__atomic_compare_exchange_n(&known_ns, &asleep_ns, best_ns, 0, __ATOMIC_RELAXED,
                                    __ATOMIC_RELAXED)) {
      asleep_ns = best_ns;
    }
  }
  return (asleep_ns + (asleep_ns < 0 ? -kAsleepUnitNs : kAsleepUnitNs) / 2) / kAsleepUnitNs;
}

uint64_t tl_machine_clock_identity(void) {
  return mix(boot_hash(), (uint64_t)asleep_units()) | 1;
}

uint64_t tl_other_clock_identity(uint64_t number) {
  return mix(mix(0, boot_hash()), number) | 1;
}

#include "context/machine_clock.h"

#include "context/machine_clock_system.h"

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

static uint64_t boot_hash(void) {
  static uint64_t known;
  uint64_t hash = __atomic_load_n(&known, __ATOMIC_RELAXED);
  if (hash == 0) {
    unsigned char name[kTlBootNameBytes];
    const size_t bytes = tl_machine_read_boot_name(name);
    hash = 1;
    for (size_t at = 0; at < bytes; ++at) hash = mix(hash, name[at]);
    hash |= 1;
    __atomic_store_n(&known, hash, __ATOMIC_RELAXED);
  }
  return hash;
}

// The time asleep only grows, so a reading that was interrupted changes nothing.
int64_t tl_machine_asleep_ns(void) {
  static int64_t known_ns = INT64_MIN;
  int64_t asleep_ns = __atomic_load_n(&known_ns, __ATOMIC_RELAXED);
  int64_t best_ns = tl_machine_least_asleep_ns();
  if (best_ns - kAsleepUnitNs / 2 > asleep_ns) {
    for (int count = 0; count < kMeasurements; ++count) {
      const int64_t next_ns = tl_machine_least_asleep_ns();
      if (next_ns > best_ns) best_ns = next_ns;
    }
    if (__atomic_compare_exchange_n(&known_ns, &asleep_ns, best_ns, 0, __ATOMIC_RELAXED,
                                    __ATOMIC_RELAXED)) {
      asleep_ns = best_ns;
    }
  }
  return asleep_ns;
}

static int64_t asleep_units(void) {
  const int64_t asleep_ns = tl_machine_asleep_ns();
  return (asleep_ns + (asleep_ns < 0 ? -kAsleepUnitNs : kAsleepUnitNs) / 2) / kAsleepUnitNs;
}

uint64_t tl_machine_clock_identity(void) {
  return mix(boot_hash(), (uint64_t)asleep_units()) | 1;
}

uint64_t tl_other_clock_identity(uint64_t number) {
  return mix(mix(0, boot_hash()), number) | 1;
}

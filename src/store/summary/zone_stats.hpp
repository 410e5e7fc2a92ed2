#pragma once

#include <algorithm>
#include <cstdint>

#include "model/time.hpp"
#include "store/codec/varint.hpp"
#include "store/summary/histogram.hpp"

namespace tickline::store {

struct Totals {
  std::int64_t count = 0;
  Nanos total_ns = 0;
  Nanos self_ns = 0;

  void add(Nanos zone_duration_ns, Nanos zone_self_ns) {
    ++count;
    total_ns = saturating_add(total_ns, zone_duration_ns);
    self_ns = saturating_add(self_ns, zone_self_ns);
  }
  void merge(const Totals& other) {
    count = saturating_add(count, other.count);
    total_ns = saturating_add(total_ns, other.total_ns);
    self_ns = saturating_add(self_ns, other.self_ns);
  }

  void encode(ByteWriter& out) const;
  static Totals decode(ByteReader& in);

  bool operator==(const Totals&) const = default;
};

// The distribution of some finished zones' durations.
struct ZoneStats : Totals {
  Nanos min_ns = INT64_MAX;
  Nanos max_ns = 0;
  Histogram histogram;

  void add(Nanos zone_duration_ns, Nanos zone_self_ns) {
    Totals::add(zone_duration_ns, zone_self_ns);
    add_to_distribution(zone_duration_ns);
  }
  void add_to_distribution(Nanos zone_duration_ns) {
    min_ns = std::min(min_ns, zone_duration_ns);
    max_ns = std::max(max_ns, zone_duration_ns);
    histogram.add(Histogram::bucket_of(zone_duration_ns), 1);
  }
  void merge(const ZoneStats& other);

  // Nearest rank, within 1/64; exact at the first and the last rank. 990 per mille is p99.
  Nanos percentile_ns(int per_mille) const;
};

}  // namespace tickline::store

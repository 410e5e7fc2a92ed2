#include "store/summary/zone_stats.hpp"

namespace tickline::store {

void Totals::encode(ByteWriter& out) const {
  out.put(count);
  out.put(self_ns);
  out.put(total_ns - self_ns);  // Zero for a leaf.
}

Totals Totals::decode(ByteReader& in) {
  constexpr std::uint64_t kLimit = std::uint64_t{INT64_MAX} + 1;
  Totals totals;
  totals.count = static_cast<std::int64_t>(in.get_below(kLimit));
  totals.self_ns = static_cast<Nanos>(in.get_below(kLimit));
  totals.total_ns = totals.self_ns + static_cast<Nanos>(in.get_below(kLimit - totals.self_ns));
  return totals;
}

void ZoneStats::merge(const ZoneStats& other) {
  Totals::merge(other);
  min_ns = std::min(min_ns, other.min_ns);
  max_ns = std::max(max_ns, other.max_ns);
  histogram.merge(other.histogram);
}

Nanos ZoneStats::percentile_ns(int per_mille) const {
  // In two parts, so that the product cannot overflow.
  const std::int64_t rank = count / 1000 * per_mille + (count % 1000 * per_mille + 999) / 1000;
  if (rank >= count) return max_ns;
  if (rank <= 1) return min_ns;
  std::uint64_t seen = 0;
  for (const Histogram::Cell& cell : histogram.cells()) {
    seen += cell.count;
    if (seen < static_cast<std::uint64_t>(rank)) continue;
    const Nanos lowest_ns = Histogram::lowest_ns(cell.bucket);
    const Nanos middle_ns = lowest_ns + (Histogram::highest_ns(cell.bucket) - lowest_ns) / 2;
    return std::min(std::max(middle_ns, min_ns), max_ns);
  }
  return max_ns;
}

}  // namespace tickline::store

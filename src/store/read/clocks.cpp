#include "store/read/clocks.hpp"

namespace tickline::store {
namespace {

std::size_t anchors_above(const Catalog& catalog, ClockId clock) {
  std::size_t count = 0;
  for (; const std::optional<ClockId> anchor = catalog.clocks[raw(clock)].anchor; ++count) {
    clock = *anchor;
  }
  return count;
}

}  // namespace

std::optional<Nanos> error_between(const Catalog& catalog, ClockId a, ClockId b) {
  if (a == b) return 0;
  std::size_t depth_a = anchors_above(catalog, a);
  std::size_t depth_b = anchors_above(catalog, b);
  Nanos error_ns = 0;
  while (a != b) {
    if (depth_a < depth_b) {
      std::swap(a, b);
      std::swap(depth_a, depth_b);
    }
    const Clock& deeper = catalog.clocks[raw(a)];
    if (!deeper.anchor) return std::nullopt;
    error_ns = saturating_add(error_ns, deeper.error_ns);
    a = *deeper.anchor;
    --depth_a;
  }
  return error_ns;
}

void for_each_probe(Reader& reader, const std::function<void(const ClockProbe&)>& visit) {
  for (Rows row = reader.database().query("SELECT * FROM clock_probes"); row.next();) {
    visit({row.get<std::uint64_t>(0), row.get<std::uint64_t>(1), row.integer(2), row.integer(3),
           row.integer(4), row.integer(5)});
  }
}

}  // namespace tickline::store

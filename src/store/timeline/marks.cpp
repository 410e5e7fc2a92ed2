#include "store/timeline/marks.hpp"

#include <cmath>

namespace tickline::store {

void Mark::merge(const Mark& other) {
  const auto rank = [](const Mark& mark) {
    return std::tuple(mark.flags & mark_flag::kSeverityMask, mark.peak_duration_ns,
                      -mark.peak_start_ns);
  };
  if (rank(other) > rank(*this)) {
    label = other.label;
    peak_start_ns = other.peak_start_ns;
    peak_duration_ns = other.peak_duration_ns;
    key = other.key;
    flags = other.flags;
  }
  start_ns = std::min(start_ns, other.start_ns);
  end_ns = std::max(end_ns, other.end_ns);
  busy_ns = saturating_add(busy_ns, other.busy_ns);
  items = saturating_add(items, other.items);
}

void PlotMark::merge(const PlotMark& other) {
  if (other.start_ns < start_ns) first = other.first;
  if (other.end_ns >= end_ns) last = other.last;
  start_ns = std::min(start_ns, other.start_ns);
  end_ns = std::max(end_ns, other.end_ns);
  items = saturating_add(items, other.items);
  min = std::fmin(min, other.min);
  max = std::fmax(max, other.max);
}

}  // namespace tickline::store

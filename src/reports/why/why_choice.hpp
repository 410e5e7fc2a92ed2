#pragma once

#include "analysis/frames/series.hpp"
#include "model/trigger.hpp"
#include "reports/report.hpp"

namespace tickline::reports {

// What --index, --at, --from, --to and --limit choose, among frames or cycles.
struct WhyChoice {
  WhyChoice(const Arguments& arguments, const Style& style);

  bool is_of_one() const { return index || at_ns; }
  bool fits(const analysis::SeriesFrame& frame) const;
  // "212", or "at 3.50 s".
  std::string text() const;

  std::optional<std::int64_t> index;
  std::optional<Nanos> at_ns;
  TimeRange range;
  std::optional<std::size_t> examine;
};

}  // namespace tickline::reports

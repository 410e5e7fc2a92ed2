#pragma once

// What the reports and budgets about loops share.

#include "analysis/cycles/bin_histogram.hpp"
#include "analysis/cycles/source.hpp"
#include "reports/common_options.hpp"

namespace tickline::reports {

inline constexpr Option kLoopOption{Option::Kind::kValue, "loop", "NAME",
                                    "Only the loops of this name"};
inline constexpr Option kLoopIdOption{Option::Kind::kValue, "loop-id", "ID",
                                      "Only this loop, by its id in `cycles --list`"};
inline constexpr Option kZoneAsLoopOption{Option::Kind::kValue, "zone", "NAME",
                                          "Take the starts of this zone for a loop's wake-ups"};
inline constexpr Option kPeriodOption{
    Option::Kind::kValue, "period", "TIME",
    "The period of --zone (default: the median time between its starts)"};

// What --loop, --loop-id, --zone, --period and --thread choose.
class LoopRequest {
 public:
  explicit LoopRequest(const Arguments& arguments);

  // Every recorded loop, if none was chosen.
  std::vector<analysis::LoopSource> resolve(store::Reader& reader) const;

 private:
  std::optional<std::string> name_;
  std::optional<std::int64_t> id_;
  std::optional<std::string> zone_;
  std::optional<Nanos> period_ns_;
  SelectionRequest selection_;
};

// Its full name, with what tells it from other loops of that name.
std::string loop_title(const store::Catalog& catalog, const analysis::LoopSource& source);

// An option that is written WIDTH,COUNT,LOW.
std::optional<analysis::Bins> bins_option(const Arguments& arguments, std::string_view name);

}  // namespace tickline::reports

#pragma once

// What `frames` and `why` share.

#include "analysis/frames/series.hpp"
#include "reports/json_writer.hpp"
#include "reports/report.hpp"

namespace tickline::reports {

Report frames_report();
Report why_report();

inline constexpr Option kSetOption{Option::Kind::kValue, "set", "NAME", "Only this frame set"};
inline constexpr Option kSetIdOption{Option::Kind::kValue, "set-id", "ID",
                                     "Only this frame set, by its id in `frames --json`"};
inline constexpr Option kZoneAsFramesOption{Option::Kind::kValue, "zone", "NAME",
                                            "Take the outermost instances of this zone for frames"};
inline constexpr Option kBudgetOption{
    Option::Kind::kValue, "budget", "TIME",
    "A longer frame is a hitch (default: the program's budget, or 2 x the median)"};

// What --set, --set-id, --zone and --budget choose.
class FramesRequest {
 public:
  explicit FramesRequest(const Arguments& arguments);

  bool chooses_source() const { return set_ || set_id_ || zone_; }
  std::optional<Nanos> budget_ns() const { return budget_ns_; }
  // Every set, if none was chosen.
  std::vector<analysis::FrameSource> resolve(const store::Catalog& catalog) const;

 private:
  std::optional<std::string> set_;
  std::optional<std::int64_t> set_id_;
  std::optional<std::string> zone_;
  std::optional<Nanos> budget_ns_;
};

inline constexpr std::string_view kNoFramesText =
    "The capture has no frames. Mark them with TL_FRAME, or make frames of any zone with --zone.";

// Its full name, with its process if another set has that name too.
std::string source_title(const store::Catalog& catalog, const analysis::FrameSource& source);
// "the program's budget of 20.0 ms".
std::string budget_text(analysis::Budget budget);
void write_budget(JsonWriter& json, analysis::Budget budget);

}  // namespace tickline::reports

#pragma once

#include <string>
#include <vector>

#include "reports/arguments.hpp"
#include "store/read/zones.hpp"

namespace tickline::reports {

inline constexpr Option kFromOption{Option::Kind::kValue, "from", "TIME",
                                    "Only what starts at or after this time, such as 1.5s"};
inline constexpr Option kToOption{Option::Kind::kValue, "to", "TIME",
                                  "Only what starts before this time"};
inline constexpr Option kThreadOption{Option::Kind::kValues, "thread", "NAME",
                                      "Only this thread: its id, or its name or a part of it"};

inline constexpr Option kTrackOption{Option::Kind::kValues, "track", "ID",
                                     "Only this track, by its id in `info --json`"};

// What --from, --to, --thread and --track choose.
class SelectionRequest {
 public:
  explicit SelectionRequest(const Arguments& arguments);

  TimeRange range() const { return range_; }
  store::Selection resolve(const store::Catalog& catalog) const;

 private:
  TimeRange range_;
  std::vector<std::string> threads_;
  std::vector<std::string> tracks_;
};

// What to print in place of a table that has no rows.
std::string no_zones_text(const store::CaptureInfo& info, TimeRange range);

}  // namespace tickline::reports

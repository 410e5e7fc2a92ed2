#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "model/definitions.hpp"
#include "model/events.hpp"
#include "store/capture_info.hpp"
#include "store/database.hpp"

namespace tickline::store {

// The running account of a capture: its counts, its extent in time and its warnings.
class Ledger {
 public:
  explicit Ledger(Database& database) : database_(database) {}

  CaptureInfo& info() { return info_; }
  const CaptureInfo& info() const { return info_; }

  ClockId add_clock(const Clock& clock);
  void update_clock(ClockId id, const Clock& clock);
  // Throws if the times are out of range.
  void note_times(ClockId clock, Nanos first_ns, Nanos last_ns);
  void warn(std::string_view code, std::string_view message, std::int64_t count = 1);
  // The text as UTF-8 of a bounded size. If it had to be changed, `space` holds the result.
  std::string_view clean(std::string_view text, std::string& space);
  std::string clean(std::string_view text);

  void write();

 private:
  struct ClockExtent {
    Clock clock;
    Nanos first_ns = INT64_MAX;
    Nanos last_ns = INT64_MIN;
  };

  Database& database_;
  CaptureInfo info_;
  std::vector<ClockExtent> clocks_;
  std::map<std::string, Warning, std::less<>> warnings_;
};

}  // namespace tickline::store

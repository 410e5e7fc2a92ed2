#pragma once

#include <string>
#include <vector>

#include "store/read/export_job.hpp"

namespace tickline::formats {

// Where a capture's processes, tracks, plots and clocks go in a Chrome trace.
class ChromeLayout {
 public:
  // Warns if a clock's drift is lost.
  explicit ChromeLayout(store::ExportJob& job);

  // The real id if it is a number that no other has, since many readers take nothing else.
  std::int64_t pid(ProcessId process) const { return pids_[raw(process)]; }
  std::int64_t tid(TrackId track) const { return tids_[raw(track)]; }
  // Unique within its process.
  const std::string& counter_name(PlotId plot) const { return counter_names_[raw(plot)]; }

  // A trace has one clock. Stretching another to fit it would change durations, and mapping only
  // the starts would break the nesting. So each clock is shifted as a whole, by what is right at
  // its first zone.
  Nanos from_clock_time(ClockId clock, Nanos time_ns) const;
  Nanos from_capture_time(ClockId clock, Nanos time_ns) const;

 private:
  void shift_clocks(store::ExportJob& job);

  const store::Reader& reader_;
  std::vector<std::int64_t> pids_;
  std::vector<std::int64_t> tids_;
  std::vector<std::string> counter_names_;
  std::vector<std::optional<Nanos>> shifts_ns_;  // Only of drifting clocks that have zones.
};

}  // namespace tickline::formats

#include "analysis/common/caveats.hpp"

#include <algorithm>

#include "analysis/flight/triggers.hpp"
#include "store/read/events.hpp"

namespace tickline::analysis {

std::vector<Warning> caveats(store::Reader& reader, const store::Selection& selection) {
  std::int64_t overflowed = 0;
  std::int64_t interrupted = 0;
  std::int64_t not_received = 0;
  std::int64_t pauses = 0;
  std::int64_t damaged = 0;
  store::for_each_gap(reader, selection.range, [&](const Gap& gap) {
    if (gap.track && !selection.has(*gap.track)) return;
    if (gap.reason == GapReason::kPaused) ++pauses;
    if (gap.reason == GapReason::kDamaged) ++damaged;
    std::int64_t& dropped = gap.reason == GapReason::kSignal        ? interrupted
                            : gap.reason == GapReason::kNotReceived ? not_received
                                                                    : overflowed;
    dropped = saturating_add(dropped, gap.dropped_events);
  });

  std::vector<Warning> found = reader.catalog().warnings;
  // A source that gave its own warning of the same code knows more.
  const auto add = [&](const char* code, std::int64_t count, const char* message) {
    const bool known = std::any_of(found.begin(), found.end(),
                                   [&](const Warning& warning) { return warning.code == code; });
    if (count > 0 && !known) found.push_back({code, message, count});
  };
  const store::CaptureInfo& info = reader.info();
  add("incomplete", info.complete == 0 ? 1 : 0,
      "The capture is incomplete: its source was cut off, or it is still being recorded");
  add("dropped_events", overflowed,
      "Events were dropped because the buffer was full, so counts and totals are too low and self "
      "times too high; record with a larger --buffer (TICKLINE_BUFFER on another machine). "
      "--lossless makes the program wait instead, unless its threads are too many for the buffer");
  add("dropped_in_signal", interrupted,
      "Events were dropped because they came from a signal handler that interrupted another event");
  add("dropped_in_transit", not_received,
      "Events are missing because a spool file or a stretch of a program's stream never arrived");
  add("paused", pauses, "The program paused recording");
  add("damaged_events", damaged, "Some of the program's events could not be decoded");
  add("unfinished_zones", info.unfinished_zones,
      "The capture has zones that never ended; they stay out of the statistics");
  add("overlapping_stretches", joined_stretches(reader),
      "Files of one flight recorder were joined, so events count twice wherever they overlap");
  return found;
}

}  // namespace tickline::analysis

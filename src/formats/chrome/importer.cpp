#include "formats/chrome/importer.hpp"

#include <fmt/core.h>

#include "formats/chrome/event_order.hpp"
#include "formats/chrome/pairing.hpp"
#include "formats/chrome/reading.hpp"
#include "formats/chrome/replay.hpp"
#include "formats/sort/stage.hpp"

namespace tickline::formats::chrome {
namespace {

std::string why_nothing_is_usable(const EventFinder& finder, const Problems& problems,
                                  std::uint64_t end_offset) {
  if (const std::string skipped = problems.first_skipped(); !skipped.empty()) {
    return "no usable trace events: " + skipped;
  }
  if (finder.was_cut_off()) {
    return fmt::format(
        "no usable trace events before the file is cut off at byte {}, or a quote or a bracket is "
        "unmatched",
        end_offset);
  }
  if (!finder.found_event_list()) {
    return fmt::format("not a supported trace: no \"traceEvents\" list in the JSON up to byte {}",
                       end_offset);
  }
  return fmt::format("the trace is empty: no events other than metadata up to byte {}", end_offset);
}

}  // namespace

void import_events(Input& input, Sink& sink, const ProgressCallback& progress) {
  SortedEvents events;
  EventFinder finder(input, events.problems);
  progress("reading", input.share_read());
  read_events(finder, events, [&] { progress("reading", input.share_read()); });

  if (!deliver_events(events, sink, progress)) {
    input.refuse(why_nothing_is_usable(finder, events.problems, input.offset()));
  }
  events.problems.report(sink, file_name_of(input));
  if (finder.was_cut_off() || !input.damage().empty()) {
    report_early_end(input, input.damage(), sink);
  }
}

bool deliver_events(SortedEvents& events, Sink& sink, const ProgressCallback& progress) {
  Stage pairing(progress, "pairing", events.halves.record_count());
  pair_halves(events, [&] { pairing.step(); });

  Stage storing(progress, "storing", events.timeline.record_count());
  Replay replay(sink, events.problems, events.last_time_ns);
  drain_timeline(events.timeline, [&](const Event& event) {
    replay.add(event);
    storing.step();
  });
  replay.finish();
  return replay.has_delivered();
}

std::string file_name_of(const Input& input) {
  return input.name().substr(input.name().rfind('/') + 1);
}

void report_early_end(const Input& input, const std::string& damage, Sink& sink) {
  sink.add_warning(
      {"cut_off",
       fmt::format("{} ends early, at byte {}{}; the whole events before that are kept",
                   file_name_of(input), input.offset(), damage.empty() ? "" : ": " + damage),
       1});
  sink.mark_incomplete();
}

}  // namespace tickline::formats::chrome

// Random captures are exported, imported again, and held against the twin of the original.

#include <gtest/gtest.h>

#include <algorithm>
#include <sstream>

#include "formats/export/export.hpp"
#include "formats/import.hpp"
#include "reports/export/export.hpp"
#include "store/random_capture.hpp"

namespace tickline::test {
namespace {

using Lines = std::vector<std::string>;
using Attributes = MemorySink::Attributes;

template <typename... Parts>
std::string line(const Parts&... parts) {
  std::ostringstream text;
  text.precision(17);
  ((text << parts << '|'), ...);
  return text.str();
}

template <typename... Types>
std::string typed(const std::variant<Types...>& value) {
  return std::visit([&](const auto& held) { return line(value.index(), held); }, value);
}

std::string spelled(const Attributes& attributes) {
  std::string text;
  for (const auto& [key, value] : attributes) text += line(key, typed(value));
  return text;
}

std::string name_of(const MemorySink& sink, SiteId id) {
  return line(sink.sites[raw(id)].path, sink.sites[raw(id)].name);
}

// Names the first difference, which a dump of both would bury.
void expect_same(Lines found, Lines expected) {
  std::sort(found.begin(), found.end());
  std::sort(expected.begin(), expected.end());
  const auto [ours, theirs] = std::ranges::mismatch(found, expected);
  EXPECT_EQ(ours == found.end() ? "" : *ours, theirs == expected.end() ? "" : *theirs);
}

template <typename Export>
std::string exported(RandomCapture& capture, TimeRange range, Export write) {
  std::string text;
  store::ExportJob job(capture.reader(), range, [&](std::string_view piece) { text += piece; }, {});
  write(job);
  job.flush();
  return text;
}

void import_text(const std::string& text, MemorySink& sink) {
  const TempFolder folder;
  formats::import_trace(folder.write("export.json", text), sink, [](std::string_view, double) {});
}

// All that a Chrome trace holds. `place` gives the time of an event, or nothing to leave it out.
template <typename Place>
Lines contents(const MemorySink& sink, bool with_self, Place place) {
  Lines lines;
  const auto add = [&](ProcessId process, Nanos time_ns, const std::string& text) {
    if (const std::optional<Nanos> placed_ns = place(process, time_ns)) {
      lines.push_back(line(text, sink.processes[raw(process)].name, *placed_ns));
    }
  };
  const auto track = [&](TrackId id) -> const Track& { return sink.tracks[raw(id)]; };
  for (const MemorySink::Zone& zone : sink.zones) {
    add(track(zone.track).process, zone.start_ns,
        line("zone", track(zone.track).name, name_of(sink, zone.site), zone.label,
             zone.finished ? zone.duration_ns : -1, zone.finished && with_self ? zone.self_ns : -1,
             spelled(zone.attributes)));
  }
  for (const MemorySink::StoredSpan& span : sink.spans) {
    add(track(span.track).process, span.start_ns,
        line("span", track(span.track).name, name_of(sink, span.site),
             span.finished ? span.end_ns - span.start_ns : -1, spelled(span.attributes)));
  }
  for (const MemorySink::StoredMessage& message : sink.messages) {
    add(track(message.track).process, message.time_ns,
        line("message", track(message.track).name, int{raw(message.severity)}, message.is_marker,
             message.path, message.text, spelled(message.attributes)));
  }
  for (const MemorySink::Sample& sample : sink.samples) {
    const Plot& plot = sink.plots[raw(sample.plot)];
    add(plot.process, sample.time_ns,
        line("sample", raw(sample.plot), plot.name, typed(sample.value)));
  }
  for (const Frame& frame : sink.frames) {
    const FrameSet& set = sink.frame_sets[raw(frame.set)];
    add(set.process, frame.start_ns,
        line("frame", raw(frame.set), set.name, frame.index, frame.duration_ns));
  }
  for (const Link& link : sink.links) {
    add(track(link.from.track).process, link.from.time_ns,
        line("link", track(link.from.track).name, link.from.depth, track(link.to.track).name,
             link.to.depth, sink.sites[raw(link.site)].name));
  }
  return lines;
}

TEST(ExportRoundTrip, ChromeKeepsEveryEventToTheNanosecond) {
  int compared = 0;
  check_property(30, [&](Dice& dice, int size) {
    RandomCapture capture(dice, size);
    const TimeRange range = capture.random_selection(dice).range;
    // A parent's self time grows if the range leaves out its children.
    const bool with_self = range.to_ns == INT64_MAX;
    // On a drifting clock only durations are exact.
    const auto timed = [&](const MemorySink& sink, ProcessId process) {
      return capture.twin().clocks[1].drift == 0 || sink.processes[raw(process)].name == "near";
    };
    const Lines expected = contents(
        capture.twin(), with_self, [&](ProcessId process, Nanos time_ns) -> std::optional<Nanos> {
          const Nanos capture_ns = capture.capture_time(process, time_ns);
          if (!range.contains(capture_ns)) return std::nullopt;
          return timed(capture.twin(), process) ? capture_ns : 0;
        });
    if (expected.empty()) return;

    MemorySink copy;
    import_text(exported(capture, range, formats::export_chrome), copy);
    expect_same(contents(copy, with_self,
                         [&](ProcessId process, Nanos time_ns) -> std::optional<Nanos> {
                           return timed(copy, process) ? time_ns : 0;
                         }),
                expected);
    if (!with_self) copy.warnings.erase("children_left_out");
    EXPECT_TRUE(copy.warnings.empty());
    ++compared;
  });
  EXPECT_GT(compared, 15);
}

// Each zone with a known begin, and each span, as its OTLP span should be.
Lines as_spans(const RandomCapture& capture, TimeRange range) {
  const MemorySink& twin = capture.twin();
  const auto is_in = [&](const auto& event) {
    return range.contains(capture.capture_time(event.track, event.start_ns));
  };
  Lines lines;
  const auto add = [&](const auto& event, Nanos duration_ns, const std::string& parent) {
    const Track& track = twin.tracks[raw(event.track)];
    Attributes attributes = event.attributes;
    attributes["thread.name"] = track.name;
    attributes["service.name"] = twin.processes[raw(track.process)].name;
    lines.push_back(line(name_of(twin, event.site), event.finished ? duration_ns : -1, parent,
                         spelled(attributes)));
  };
  for (MemorySink::Zone zone : twin.zones) {
    if (zone.site == kUnknownSite || !is_in(zone)) continue;
    std::ptrdiff_t above = zone.parent;
    while (above >= 0 && twin.zones[above].site == kUnknownSite) above = twin.zones[above].parent;
    if (!zone.label.empty()) zone.attributes["label"] = zone.label;
    add(zone, zone.duration_ns,
        above < 0 || !is_in(twin.zones[above]) ? ""
                                               : line(name_of(twin, twin.zones[above].site),
                                                      zone.start_ns - twin.zones[above].start_ns));
  }
  for (const MemorySink::StoredSpan& span : twin.spans) {
    if (is_in(span)) add(span, span.end_ns - span.start_ns, "");
  }
  return lines;
}

TEST(ExportRoundTrip, OtlpMakesZonesIntoTracesWithTheSameShape) {
  int compared = 0;
  check_property(15, [&](Dice& dice, int size) {
    RandomCapture capture(dice, size);
    const TimeRange range = capture.random_selection(dice).range;
    const Lines expected = as_spans(capture, range);
    if (expected.empty()) return;
    const formats::OtlpOptions options{.request_bytes = dice.one_in(2) ? 0U : 3000U};
    MemorySink copy;
    import_text(exported(capture, range, [&](auto& job) { formats::export_otlp(job, options); }),
                copy);

    std::map<std::pair<TraceId, StepId>, const Step*> by_id;
    for (const Step& step : copy.steps) by_id[{step.trace, step.id}] = &step;
    Lines found;
    for (MemorySink::StoredStep step : copy.steps) {
      const Step* parent = step.parent == 0 ? nullptr : by_id.at({step.trace, step.parent});
      // The twin does not tell an empty label from none.
      if (typed(step.attributes["label"]) == "0|0|" || typed(step.attributes["label"]) == "3||") {
        step.attributes.erase("label");
      }
      found.push_back(
          line(name_of(copy, step.site), step.finished ? step.end_ns - step.start_ns : -1,
               parent ? line(name_of(copy, parent->site), step.start_ns - parent->start_ns) : "",
               spelled(step.attributes)));
    }
    expect_same(found, expected);
    EXPECT_TRUE(copy.warnings.empty());
    ++compared;
  });
  EXPECT_GT(compared, 8);
}

TEST(ExportRoundTrip, FoldedStacksHoldTheSelfTimeOfEachCallPath) {
  check_property(12, [](Dice& dice, int size) {
    RandomCapture capture(dice, size);
    const MemorySink& twin = capture.twin();
    const TimeRange range = capture.random_selection(dice).range;
    const bool per_thread = dice.one_in(2);
    std::map<std::string, Nanos> self_ns;
    for (const MemorySink::Zone* zone : capture.selected({range})) {
      std::string stack;
      for (auto at = zone - twin.zones.data(); at >= 0; at = twin.zones[at].parent) {
        const Site& site = twin.sites[raw(twin.zones[at].site)];
        stack.insert(0, ";" + (site.path.empty() ? "" : "(" + site.path + ")") + site.name);
      }
      self_ns[per_thread ? twin.tracks[raw(zone->track)].name + stack : stack.substr(1)] +=
          zone->self_ns;
    }
    Lines expected;
    for (const auto& [stack, time_ns] : self_ns) {
      if (time_ns > 0) expected.push_back(stack + " " + std::to_string(time_ns));
    }
    std::istringstream text(
        exported(capture, range, [&](auto& job) { reports::export_folded(job, per_thread); }));
    Lines found;
    for (std::string one; std::getline(text, one);) found.push_back(one);
    expect_same(found, expected);
  });
}

}  // namespace
}  // namespace tickline::test

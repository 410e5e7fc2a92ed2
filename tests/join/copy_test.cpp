// A copy of a capture loses nothing.

#include <gtest/gtest.h>

#include <algorithm>

#include "formats/capture/importer.hpp"
#include "store/random_capture.hpp"
#include "support/child_process.hpp"

namespace tickline::test {
namespace {

void copy(store::Reader& reader, Sink& sink) {
  record::ClockNetwork clocks(sink);
  formats::capture::Importer(sink, clocks).copy(reader, [](std::string_view, double) {});
  clocks.settle();
}

template <typename Item, typename Fields = std::identity>
void expect_same_in_any_order(const std::vector<Item>& found, const std::vector<Item>& expected,
                              const char* what, Fields fields = {}) {
  EXPECT_TRUE(std::ranges::is_permutation(found, expected, {}, fields, fields)) << what;
}

void expect_same_zones(const MemorySink& copied, MemorySink twin) {
  const auto fields = [](const MemorySink::Zone& zone) {
    return std::tie(zone.track, zone.site, zone.label, zone.depth, zone.start_ns, zone.duration_ns,
                    zone.self_ns, zone.open, zone.finished, zone.attributes);
  };
  std::ranges::stable_sort(twin.zones, {}, &MemorySink::Zone::track);
  EXPECT_TRUE(std::ranges::equal(copied.zones, twin.zones, {}, fields, fields));
}

TEST(CaptureCopy, GivesASinkWhatTheOriginalWasGiven) {
  check_property(25, [](Dice& dice, int size) {
    RandomCapture capture(dice, size);
    const MemorySink& twin = capture.twin();
    MemorySink copied;
    copy(capture.reader(), copied);
    expect_same_zones(copied, twin);
    expect_same_in_any_order(copied.spans, twin.spans, "spans", [](const auto& span) {
      return std::tie(span.track, span.site, span.start_ns, span.end_ns, span.finished, span.lane,
                      span.attributes);
    });
    expect_same_in_any_order(copied.messages, twin.messages, "messages", [](const auto& each) {
      return std::tie(each.track, each.time_ns, each.severity, each.is_marker, each.path, each.text,
                      each.site, each.attributes);
    });
    expect_same_in_any_order(copied.links, twin.links, "links", [](const Link& link) {
      return std::tie(link.site, link.from.track, link.from.time_ns, link.from.depth, link.to.track,
                      link.to.time_ns, link.to.depth);
    });
    expect_same_in_any_order(copied.samples, twin.samples, "samples", [](const auto& sample) {
      return std::tie(sample.plot, sample.time_ns, sample.value);
    });
    expect_same_in_any_order(copied.frames, twin.frames, "frames", [](const Frame& frame) {
      return std::tie(frame.set, frame.index, frame.start_ns, frame.duration_ns, frame.track);
    });
    expect_same_in_any_order(copied.lock_events, twin.lock_events, "lock events");
    expect_same_in_any_order(copied.thread_slices, twin.thread_slices, "slices");
    expect_same_in_any_order(copied.stack_samples, twin.stack_samples, "stack samples");
    expect_same_in_any_order(copied.allocations, twin.allocations, "allocations");
    expect_same_in_any_order(copied.pauses, twin.pauses, "pauses");
    expect_same_in_any_order(copied.loop_events, twin.loop_events, "loop events");
    EXPECT_EQ(copied.call_stacks, twin.call_stacks);
    EXPECT_EQ(copied.complete, capture.reader().info().complete == 1);
  });
}

// The second capture's ids all move, so what refers to them must follow.
TEST(CaptureCopy, AfterAnotherOneItRefersToItsOwnThings) {
  Dice dice(3);
  RandomCapture first(dice, 20);
  RandomCapture second(dice, 40);
  MemorySink both;
  both.add_site({.name = "takes an id"});
  copy(first.reader(), both);
  copy(second.reader(), both);
  const auto moved = [](auto id, const auto& earlier) {
    return static_cast<decltype(id)>(raw(id) + earlier.size());
  };
  const MemorySink& before = first.twin();
  const auto site = [](SiteId id) { return id == kUnknownSite ? id : SiteId{raw(id) + 1}; };
  const auto expect_among = [](const auto& all, const auto& one) {
    EXPECT_NE(std::ranges::find(all, one), all.end());
  };
  for (LockEvent event : second.twin().lock_events) {
    event.track = moved(event.track, before.tracks);
    event.lock = moved(event.lock, before.locks);
    expect_among(both.lock_events, event);
  }
  for (Allocation allocation : second.twin().allocations) {
    allocation.pool = moved(allocation.pool, before.plots);
    allocation.track = moved(allocation.track, before.tracks);
    allocation.site = site(allocation.site);
    expect_among(both.allocations, allocation);
  }
  for (LoopEvent event : second.twin().loop_events) {
    event.loop = moved(event.loop, before.loops);
    event.track = moved(event.track, before.tracks);
    expect_among(both.loop_events, event);
  }
  for (Pause pause : second.twin().pauses) {
    pause.track = moved(pause.track, before.tracks);
    pause.site = site(pause.site);
    expect_among(both.pauses, pause);
  }
  for (std::size_t i = 0; i < both.zones.size(); ++i) {
    EXPECT_NE(both.zones[i].name, "takes an id");
    EXPECT_EQ(raw(both.zones[i].track) >= before.tracks.size(), i >= before.zones.size());
  }
}

TEST(CaptureCopy, HasTheOriginalsReports) {
  check_property(4, [](Dice& dice, int size) {
    RandomCapture capture(dice, size);
    const std::string& original = capture.reader().database().name();
    const TempFolder folder;
    const RunResult imported = run_tickline({"import", original, "-o", folder.file("copy")});
    ASSERT_EQ(imported.status, 0) << imported.err;
    using Words = std::vector<std::string>;
    for (Words words :
         {Words{"stats"}, Words{"tree"}, Words{"frames"}, Words{"locks"}, Words{"cycles"},
          Words{"sql", "SELECT * FROM meta"}, Words{"sql", "SELECT * FROM unfinished_zones"},
          Words{"sql", "SELECT * FROM tracks, processes, plots, locks, loops"}}) {
      words.insert(words.begin() + 1, {original, "--json"});
      const RunResult expected = run_tickline(words);
      words[1] = folder.file("copy");
      EXPECT_EQ(run_tickline(words).out, expected.out) << words[0];
      if (size > 20) {
        EXPECT_EQ(expected.status, 0) << expected.err;
      }
    }
  });
}

TEST(CaptureCopy, KeepsStepsGapsGroupsAndWarnings) {
  const TempFolder folder;
  const auto writer = store::Writer::create(folder.file("capture"));
  const ProcessId process = writer->add_process({"1", "app"});
  const TrackId thread = writer->add_track({process});
  const TrackId steps = writer->add_track({.kind = TrackKind::kSteps, .parent = thread});
  const Step step{{1, 2}, 3, 4, 5, steps, writer->add_site({"tap"}), 6, 7, StepKind::kWait};
  writer->add_step(step, std::array{Attribute{"device", "pixel"}});
  writer->add_gap({process, thread, GapReason::kSignal, 1, 2, 30});
  writer->set_group({.name = "Audit", .was_ever_off = true});
  writer->add_warning({"odd", "Something was odd", 4});
  writer->add_skipped_events(5);
  writer->set_counter_rate(6);
  writer->finish();

  store::Reader reader(folder.file("capture"));
  MemorySink copied;
  copy(reader, copied);
  ASSERT_EQ(copied.steps.size(), 1);
  EXPECT_TRUE(static_cast<const Step&>(copied.steps[0]) == step);
  EXPECT_EQ(copied.steps[0].attributes, (MemorySink::Attributes{{"device", std::string("pixel")}}));
  EXPECT_TRUE(copied.spans.empty());
  EXPECT_EQ(copied.tracks.at(1).parent, thread);
  const Gap& gap = copied.gaps.at(0);
  EXPECT_EQ(std::tie(gap.track, gap.reason, gap.start_ns, gap.end_ns, gap.dropped_events),
            std::tuple(thread, GapReason::kSignal, 1, 2, 30));
  EXPECT_TRUE(copied.groups.at("Audit").was_ever_off);
  EXPECT_EQ(std::tuple(copied.warnings.at("odd").count, copied.skipped_events, copied.counter_hz),
            std::tuple(4, 5, 6));
}

}  // namespace
}  // namespace tickline::test

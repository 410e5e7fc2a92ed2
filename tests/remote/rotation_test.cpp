// The parts of a rotating recording, against the same recording in one piece.

#include <deque>
#include <filesystem>
#include <set>

#include "record/rotation/rotating_sink.hpp"
#include "remote/listening.hpp"
#include "support/memory_sink.hpp"
#include "support/property.hpp"

namespace tickline::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

struct Parts {
  std::deque<MemorySink> parts{1};
  record::RotatingSink sink{
      parts.front(), {[] { return true; }, [this]() -> Sink& { return parts.emplace_back(); }}};
};

std::string describe(const MemorySink& sink, const MemorySink::Zone& zone) {
  const Track& track = sink.tracks[raw(zone.track)];
  const std::string parent = zone.parent < 0 ? "" : sink.zones[zone.parent].name;
  return testing::PrintToString(std::tuple(sink.processes[raw(track.process)].name, track.name,
                                           parent, zone.name, zone.label, zone.depth, zone.start_ns,
                                           zone.duration_ns, zone.self_ns));
}

// Gives the same calls for the same seed. Returns the times of the commits.
std::vector<Nanos> record_at_random(Sink& sink, Dice dice, int size) {
  std::vector<TrackId> tracks;
  std::vector<int> depths;
  std::vector<Nanos> commits_ns;
  Nanos time_ns = 0;
  for (; time_ns < 20 * size; ++time_ns) {
    if (tracks.empty() || dice.one_in(60)) {
      const std::string name = std::to_string(tracks.size());
      tracks.push_back(sink.add_track({.process = sink.add_process({.name = name}), .name = name}));
      depths.push_back(0);
    }
    const std::size_t index = dice.between(0, std::ssize(tracks) - 1);
    const bool begins = depths[index] == 0 || dice.one_in(2);
    depths[index] += begins ? 1 : -1;
    const SiteId site = sink.add_site({.name = std::to_string(dice.between(0, 9))});
    const TextId label = sink.add_text(std::to_string(dice.between(0, 99)));
    if (dice.one_in(100)) {
      sink.commit();
      commits_ns.push_back(time_ns);
    }
    const ZoneEvent event =
        begins ? ZoneEvent::begin(time_ns, site, label) : ZoneEvent::end(time_ns);
    sink.add_zone_events(tracks[index], {&event, 1});
  }
  for (const TrackId track : tracks) sink.close_track(track, time_ns);
  return commits_ns;
}

TEST(Rotation, EachZoneThatNoCutCrossesIsInOnePartAsItWas) {
  check_property(60, [](Dice& dice, int size) {
    MemorySink whole;
    Parts rotated;
    const std::vector<Nanos> cuts_ns = record_at_random(whole, dice, size);
    record_at_random(rotated.sink, dice, size);
    std::multiset<std::string> expected;
    for (const MemorySink::Zone& zone : whole.zones) {
      const auto cut = std::ranges::upper_bound(cuts_ns, zone.start_ns);
      if (zone.finished && (cut == cuts_ns.end() || *cut > zone.start_ns + zone.duration_ns))
        expected.insert(describe(whole, zone));
    }
    std::multiset<std::string> found;
    for (const MemorySink& part : rotated.parts) {
      for (const MemorySink::Zone& zone : part.zones) {
        EXPECT_FALSE(zone.open);
        if (zone.finished) found.insert(describe(part, zone));
      }
    }
    EXPECT_EQ(found, expected);
  });
}

TEST(Rotation, APartGetsTheClocksProbesGroupsAndKeptStatsThatItNeedsAndNoOthers) {
  Parts rotated;
  Sink& sink = rotated.sink;
  sink.update_clock(kMainClock, {.name = "main", .identity = 1});
  sink.add_process({.name = "gone", .clock = sink.add_clock({.name = "gone", .identity = 2})});
  const ClockId server = sink.add_clock({.name = "server", .anchor = kMainClock, .identity = 3});
  const ClockId phone =
      sink.add_clock({.name = "phone", .offset_ns = 5, .anchor = server, .identity = 4});
  sink.add_clock_probe({.asker = 2, .answerer = 1});
  sink.add_clock_probe({.asker = 4, .answerer = 3});
  sink.set_group({.name = "Physics"});
  const ProcessId process = sink.add_process({.name = "app", .clock = phone});
  const FrameSetId set = sink.add_frame_set({.process = process, .name = "frames"});
  sink.set_frame_budget(set, 16);
  const PlotId bytes = sink.add_plot(
      {.process = process, .name = "bytes", .kind = PlotKind::kMemory, .frame_set = set});
  sink.add_plot_sample(bytes, 0, std::int64_t{42});
  sink.add_frame({set, 0, 0, 10});
  sink.commit();
  sink.commit();
  sink.add_frame({set, 1, 10, 10});

  ASSERT_EQ(rotated.parts.size(), 2) << "a part without events does not end";
  const MemorySink& part = rotated.parts.back();
  ASSERT_EQ(part.processes.size(), 1);
  const Clock& clock = part.clocks.at(raw(part.processes[0].clock));
  EXPECT_EQ(clock.offset_ns, 5);
  EXPECT_EQ(part.clocks.at(raw(clock.anchor.value_or(kMainClock))).name, "server");
  EXPECT_EQ(part.clocks.size(), 3);
  EXPECT_EQ(part.clocks[0].name, "main");
  EXPECT_THAT(part.probes, ElementsAre(ClockProbe{.asker = 4, .answerer = 3}));
  EXPECT_TRUE(part.groups.contains("Physics"));
  EXPECT_EQ(part.frame_sets.at(0).budget_ns, 16);
  ASSERT_EQ(part.samples.size(), 1);
  EXPECT_EQ(part.samples[0].time_ns, 10);
  EXPECT_EQ(part.samples[0].value, Number(std::int64_t{42}));
}

TEST_F(Listen, RotatesByTimeIntoPartsThatAreWholeAndAddUp) {
  folder_.write("out.0007.tickline", "earlier");
  listen({"--rotate-every", "1s"});
  ChildProcess program(device({"enter=main", "groups", step("work-until", "end"), "await-audit",
                               "count", "leave", "flush"}),
                       to(address_));
  ASSERT_TRUE(
      eventually([&] { return std::filesystem::exists(folder_.file("out.0009.tickline")); }));
  signal_device("end");
  EXPECT_TRUE(eventually([&] {
    return run_tickline({"groups", capture_, "--enable", "Audit"}).status == 0;
  }));
  const std::string count = program.wait().out;
  EXPECT_THAT(stop().err, HasSubstr("earlier parts: " + folder_.file("out.0008.tickline")));

  EXPECT_EQ(read_file(folder_.file("out.0007.tickline")), "earlier");
  std::set<std::string> labels;
  Words join{"import", "-o", folder_.file("joined")};
  std::int64_t zone_count = 0;
  for (const std::string& name : folder_.names()) {
    if (!name.ends_with(".tickline") || name == "out.0007.tickline") continue;
    EXPECT_EQ(info_of(folder_.file(name))["complete"], true);
    zone_count += info_of(folder_.file(name))["zones"].get<std::int64_t>();
    join.push_back(folder_.file(name));
    for (const json& row : rows_of(folder_.file(name),
                                   "SELECT label FROM zones WHERE depth = 1 AND label != '' UNION "
                                   "SELECT label FROM unfinished_zones WHERE label != ''")) {
      labels.insert(row["label"].get<std::string>());
    }
  }
  EXPECT_EQ("count " + std::to_string(labels.size()) + "\n", count);
  ASSERT_EQ(run_tickline(join).status, 0);
  EXPECT_EQ(info_of(folder_.file("joined"))["zones"], zone_count);
}

TEST_F(Listen, RotatesALocalRecordingBySize) {
  ChildProcess recorder({binary_path("bin/tickline"), "record", "-o", capture_, "--rotate-size",
                         "1MiB", "--lossless", "--", device({}).front(), "work=400000",
                         step("work-until", "end")});
  const std::string first = folder_.file("out.0001.tickline");
  ASSERT_TRUE(eventually([&] { return std::filesystem::exists(first); }));
  signal_device("end");
  EXPECT_EQ(recorder.wait().status, 0);
  EXPECT_GT(info_of(first)["zones"], 1000);
  EXPECT_EQ(info_of(capture_)["complete"], true);
}

}  // namespace
}  // namespace tickline::test

// Locks, thread states, samples, allocations, pauses, groups and late labels come out as they went
// in.

#include "store/read/activity.hpp"

#include <gmock/gmock.h>

#include "analysis/overview/overview.hpp"
#include "store/codec/activity_rows.hpp"
#include "store/random_capture.hpp"
#include "store/read/events.hpp"
#include "store/read/rows_in_order.hpp"
#include "store/read/stacks.hpp"

namespace tickline::test {
namespace {

// The twin's events that touch the range, in capture time.
template <typename Event>
std::vector<Event> touching(const RandomCapture& capture, std::vector<Event> events,
                            TimeRange range) {
  std::vector<Event> found;
  for (Event& event : events) {
    if constexpr (requires { event.end_ns; }) {
      const Nanos start_ns = capture.capture_time(event.track, event.start_ns);
      if (!range.touches(start_ns, capture.capture_time(event.track, event.end_ns))) continue;
      event.end_ns += start_ns - event.start_ns;
      event.start_ns = start_ns;
    } else {
      event.time_ns = capture.capture_time(event.track, event.time_ns);
      if (!range.contains(event.time_ns)) continue;
    }
    found.push_back(event);
  }
  return found;
}

template <typename Event, typename Owner>
void expect_events(RandomCapture& capture, const std::vector<Event>& given, std::size_t owners,
                   TimeRange range,
                   void (*read)(store::Reader&, Owner, TimeRange,
                                const std::function<void(const Event&)>&)) {
  std::vector<Event> stored;
  for (std::uint32_t id = 0; id < owners; ++id)
    read(capture.reader(), Owner{id}, range, [&](const Event& event) { stored.push_back(event); });
  const std::vector<Event> expected = touching(capture, given, range);
  EXPECT_TRUE(std::is_permutation(stored.begin(), stored.end(), expected.begin(), expected.end()))
      << stored.size() << " stored, " << expected.size() << " given";
}

TEST(RoundTrip, ActivityInAnyRange) {
  check_property(60, [](Dice& dice, int size) {
    RandomCapture capture(dice, size);
    const MemorySink& twin = capture.twin();
    const TimeRange range = capture.random_selection(dice).range;
    const std::size_t tracks = twin.tracks.size();
    expect_events(capture, twin.lock_events, tracks, range, store::for_each_lock_event);
    expect_events(capture, twin.thread_slices, tracks, range, store::for_each_thread_slice);
    expect_events(capture, twin.stack_samples, tracks, range, store::for_each_stack_sample);
    expect_events(capture, twin.allocations, twin.plots.size(), range, store::for_each_allocation);
    expect_events(capture, twin.pauses, twin.processes.size(), range, store::for_each_pause);
    expect_events(capture, twin.loop_events, twin.loops.size(), range, store::for_each_loop_event);
  });
}

TEST(RoundTrip, TheOverviewCountsWhatStartsInARange) {
  check_property(30, [](Dice& dice, int size) {
    RandomCapture capture(dice, size);
    const MemorySink& twin = capture.twin();
    const TimeRange range = capture.random_selection(dice).range;
    const bool is_whole = range.covers(0, capture.reader().info().duration_ns);
    const auto count = [&](const auto& events) {
      return std::count_if(events.begin(), events.end(), [&](const auto& event) {
        return is_whole ||
               range.contains(capture.capture_time(event.track, store::to_row(event)[0]));
      });
    };
    const store::CaptureInfo counts = analysis::overview(capture.reader(), range).counts;
    EXPECT_EQ(counts.lock_events, count(twin.lock_events));
    EXPECT_EQ(counts.thread_slices, count(twin.thread_slices));
    EXPECT_EQ(counts.stack_samples, count(twin.stack_samples));
    EXPECT_EQ(counts.allocations, count(twin.allocations));
    EXPECT_EQ(counts.pauses, count(twin.pauses));
    EXPECT_EQ(counts.loop_events, count(twin.loop_events));
  });
}

TEST(RoundTrip, RowsComeInOrderWithinAnyBudget) {
  check_property(40, [](Dice& dice, int size) {
    RandomCapture capture(dice, size);
    const store::Catalog& catalog = capture.reader().catalog();
    const TimeRange range = capture.random_selection(dice).range;
    std::vector<store::RowsInOrder::Owner> owners;
    owners.reserve(catalog.tracks.size());
    for (std::uint32_t id = 0; id < catalog.tracks.size(); ++id)
      owners.push_back({id, catalog.clock_of(TrackId{id})});
    std::vector<LockEvent> stored;
    for (store::RowsInOrder rows(capture.reader(), store::BlockKind::kLockEvents, owners, range,
                                 dice.between(0, 20));
         rows.next();) {
      stored.push_back(
          store::lock_event_from(catalog, TrackId{rows.owner()}, rows.time_ns(), rows.row()));
    }
    EXPECT_TRUE(std::is_sorted(stored.begin(), stored.end(), [](const auto& a, const auto& b) {
      return a.start_ns < b.start_ns;
    }));
    const std::vector<LockEvent> given = touching(capture, capture.twin().lock_events, range);
    EXPECT_TRUE(std::is_permutation(stored.begin(), stored.end(), given.begin(), given.end()));
  });
}

TEST(RoundTrip, StacksAndSymbols) {
  check_property(10, [](Dice& dice, int size) {
    RandomCapture capture(dice, size);
    const MemorySink& twin = capture.twin();
    store::Stacks stacks(capture.reader());
    for (std::uint32_t id = 0; id < twin.call_stacks.size(); ++id)
      EXPECT_EQ(stacks.symbols(StackId{id}), twin.call_stacks[id]);
    const auto fields = [](const Symbol& one) {
      return std::tie(one.function, one.module, one.file, one.line);
    };
    for (std::uint32_t id = 1; id < twin.symbols.size(); ++id)
      EXPECT_EQ(fields(stacks[SymbolId{id}]), fields(twin.symbols[id]));
    EXPECT_THROW(stacks.node(static_cast<StackId>(twin.call_stacks.size())), store::Damage);
  });
}

TEST(RoundTrip, TheLastLabelOfAZoneIsItsLabelOrItsAttribute) {
  check_property(30, [](Dice& dice, int size) {
    const TempFolder folder;
    const auto writer = store::Writer::create(
        folder.file("a"), {.tuning = {.block_zones = std::size_t(dice.between(1, 9))}});
    const TrackId track = writer->add_track({writer->add_process({})});
    const SiteId site = writer->add_site({"zone"});
    std::vector<std::string> given;
    std::vector<std::size_t> open;
    for (Nanos time_ns = 0; time_ns < 2 * Nanos{size}; ++time_ns) {
      if (open.empty() || dice.one_in(2)) {
        writer->add_zone_events(track, std::array{ZoneEvent::begin(time_ns, site)});
        open.push_back(given.size());
        given.emplace_back();
      } else if (dice.one_in(2)) {
        writer->set_zone_label(track, given[open.back()] = std::to_string(time_ns));
      } else {
        writer->add_zone_events(track, std::array{ZoneEvent::end(time_ns)});
        open.pop_back();
      }
      if (dice.one_in(30)) writer->commit();
    }
    writer->finish();
    store::Reader reader(folder.file("a"));
    std::vector<std::string> stored;
    store::for_each_zone(reader, {}, [&](TrackId, const store::Zone& zone) {
      const auto late = store::attributes_of(reader, track, store::AttributeOwner::kZone,
                                             std::ssize(stored), zone.start_ns);
      stored.emplace_back(late.empty() ? reader.text(zone.label)
                                       : std::get<std::string>(late[0].value));
    });
    EXPECT_EQ(stored, given);
  });
}

class Definitions : public testing::Test {
 protected:
  TempFolder folder;
  std::unique_ptr<store::Writer> writer =
      store::Writer::create(folder.file("a"), {.tuning = {.block_zones = 2}});
  ProcessId process = writer->add_process({});
};

TEST_F(Definitions, EqualSymbolsAndStacksShareAnId) {
  const SymbolId symbol = writer->add_symbol({"f", "game"});
  EXPECT_EQ(writer->add_symbol({"f", "game"}), symbol);
  EXPECT_NE(writer->add_symbol({"f", "libc.so"}), symbol);
  const StackId outer = writer->add_stack(kNoStack, symbol);
  EXPECT_EQ(writer->add_stack(kNoStack, symbol), outer);
  EXPECT_NE(writer->add_stack(outer, symbol), outer);
}

TEST_F(Definitions, TheLatestGroupOfANameStands) {
  writer->set_group({"Physics", "kPhysics", "b", 2});
  writer->set_group({"Sound", "kSound", "b", 1, true, false, true});
  writer->set_group({"Zoo", "kZoo", "a", 9});
  writer->commit();
  writer->set_group({"Sound", "kSound", "b", 1, true, true, true});
  writer->finish();
  const std::vector<Group> groups = store::Reader(folder.file("a")).catalog().groups;
  ASSERT_EQ(groups.size(), 3U);
  EXPECT_EQ(groups[0].name + groups[1].name + groups[2].name, "ZooSoundPhysics");
  const auto& [name, identifier, category, order, is_verbose, is_enabled, was_off] = groups[1];
  EXPECT_EQ(std::tuple(identifier, category, order, is_verbose, is_enabled, was_off),
            std::tuple("kSound", "b", 1, true, true, true));
}

TEST_F(Definitions, StatsBudgetsRolesAndLocksKeepTheirFields) {
  const FrameSetId set = writer->add_frame_set({process, "render"});
  writer->set_frame_budget(set, 16);
  const PlotId calls = writer->add_plot({.process = process, .kind = PlotKind::kCalls});
  const PlotId time = writer->add_plot(
      {process, "ai", "", PlotUnit::kNanoseconds, PlotKind::kTime, "AI", set, calls, true});
  const SiteId idle = writer->add_site({.name = "vsync", .role = SiteRole::kIdle});
  const LockId lock = writer->add_lock({process, "ready", "jobs", true});
  writer->finish();
  const store::Catalog catalog = store::Reader(folder.file("a")).catalog();
  const Plot& plot = catalog[time];
  EXPECT_EQ(std::tuple(plot.kind, plot.group, plot.frame_set, plot.partner, plot.starts_at_zero),
            std::tuple(PlotKind::kTime, "AI", set, calls, true));
  EXPECT_EQ(catalog[set].budget_ns, 16);
  EXPECT_EQ(catalog[idle].role, SiteRole::kIdle);
  EXPECT_EQ(std::tuple(catalog[lock].name, catalog[lock].path, catalog[lock].is_condition),
            std::tuple("ready", "jobs", true));
}

TEST_F(Definitions, ALabelForAFinishedBlockBecomesAnAttribute) {
  const TrackId track = writer->add_track({process});
  const SiteId site = writer->add_site({"load"});
  writer->add_zone_events(track, std::array{ZoneEvent::begin(0, site)});
  writer->commit();
  writer->set_zone_label(track, "in time");
  for (Nanos time_ns = 1; time_ns < 9; time_ns += 2)
    writer->add_zone_events(track,
                            std::array{ZoneEvent::begin(time_ns, site), ZoneEvent::end(time_ns)});
  writer->set_zone_label(track, "late");
  writer->add_zone_events(track, std::array{ZoneEvent::end(10)});
  writer->finish();

  store::Reader reader(folder.file("a"));
  std::string labels;
  store::for_each_zone(reader, {}, [&](TrackId, const store::Zone& zone) {
    labels += std::string(reader.text(zone.label)) + ",";
  });
  EXPECT_EQ(labels, "in time,,,,,");
  const auto attributes = store::attributes_of(reader, track, store::AttributeOwner::kZone, 0, 0);
  ASSERT_EQ(attributes.size(), 1U);
  EXPECT_EQ(attributes[0].key, "label");
  EXPECT_EQ(std::get<std::string>(attributes[0].value), "late");
}

}  // namespace
}  // namespace tickline::test

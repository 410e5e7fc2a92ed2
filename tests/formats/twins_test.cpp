// The sort, the zone builder and the lanes, held against slow and obvious twins.

#include <gtest/gtest.h>

#include <algorithm>
#include <thread>
#include <tuple>

#include "formats/chrome/event.hpp"
#include "formats/chrome/lanes.hpp"
#include "formats/sort/external_sort.hpp"
#include "importing.hpp"
#include "support/property.hpp"

namespace tickline::test {
namespace {

using formats::ExternalSort;
using formats::SortKey;
using formats::chrome::kNeverEnds;

TEST(ExternalSort, AgreesWithStdSort) {
  check_property(150, [](Dice& dice, int size) {
    using Record = std::pair<SortKey, std::string>;
    std::vector<Record> records;
    for (int i = 0; i < 20 * size; ++i) {
      const std::int64_t first = dice.one_in(20)   ? INT64_MIN
                                 : dice.one_in(20) ? INT64_MAX
                                                   : dice.between(-size, size);
      const std::string text = std::to_string(dice.between(0, 999));
      records.push_back({{first, dice.between(-2, 2), i * 7919 % 10007},
                         repeated(text, dice.between(0, dice.one_in(50) ? 2000 : 5))});
    }
    ExternalSort sort({.run_bytes = static_cast<std::size_t>(dice.between(1, 20'000)),
                       .buffer_bytes = static_cast<std::size_t>(dice.between(20, 2000)),
                       .max_merged_runs = static_cast<std::size_t>(dice.between(2, 20))});
    const auto feed = [&](std::size_t first) {
      ExternalSort::Feeder feeder(sort);
      for (std::size_t i = first; i < records.size(); i += 2) {
        feeder.add(records[i].first, records[i].second);
      }
      feeder.finish();
    };
    std::thread second(feed, 1);
    feed(0);
    second.join();

    EXPECT_EQ(sort.record_count(), records.size());
    std::vector<Record> drained;
    sort.drain([&](const SortKey& key, std::string_view text) { drained.emplace_back(key, text); });
    std::sort(records.begin(), records.end());
    EXPECT_TRUE(drained == records);
  });
}

struct Step {
  char phase;
  Nanos time_ns;
  Nanos duration_ns;
  std::string name;
};

struct TwinZone {
  std::string name;
  Nanos start_ns;
  Nanos end_ns;
  std::size_t file_order;
  std::uint32_t depth;
  std::uint32_t track = 0;
  bool finished = false;
};

// Few distinct times, so that ties and empty zones are common.
std::vector<Step> draw_steps(Dice& dice, int size, std::string_view phases) {
  const std::int64_t last_us = dice.between(0, 2 * size);
  std::vector<Step> steps{{'B', 1000 * dice.between(0, last_us), 0, "first"}};
  for (int i = 0; i < size; ++i) {
    const char phase = phases[dice.between(0, std::ssize(phases) - 1)];
    const std::int64_t duration_us = phase == 'X' ? dice.between(0, last_us / 3) : 0;
    steps.push_back(
        {phase, 1000 * dice.between(0, last_us), 1000 * duration_us, std::to_string(i)});
  }
  return steps;
}

MemorySink import_steps(const std::vector<Step>& steps) {
  Lines events;
  for (const Step& step : steps) {
    events.push_back(event(step.phase, step.name, step.time_ns / 1000,
                           ",\"dur\":" + std::to_string(step.duration_ns / 1000)));
  }
  return import_events(events);
}

// Plays B and E forwards on a stack, and takes X as it is. The depth is that among B and E.
std::vector<TwinZone> pair_steps(const std::vector<Step>& steps) {
  std::vector<std::size_t> order;
  order.reserve(steps.size());
  for (std::size_t i = 0; i < steps.size(); ++i) order.push_back(i);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return steps[i].time_ns; });
  std::vector<TwinZone> zones;
  std::vector<std::size_t> open;
  for (const std::size_t i : order) {
    const Step& step = steps[i];
    const auto depth = static_cast<std::uint32_t>(open.size());
    if (step.phase == 'X') {
      zones.push_back({step.name, step.time_ns, step.time_ns + step.duration_ns, i, depth});
    } else if (step.phase == 'B') {
      open.push_back(zones.size());
      zones.push_back({step.name, step.time_ns, kNeverEnds, i, depth});
    } else if (!open.empty()) {
      zones[open.back()].end_ns = step.time_ns;
      open.pop_back();
    }
  }
  for (TwinZone& zone : zones) zone.finished = zone.end_ns != kNeverEnds;
  return zones;
}

// Chooses each zone's track and depth by looking at every zone before it.
void place(std::vector<TwinZone>& zones) {
  std::ranges::sort(zones, {}, [](const TwinZone& zone) {
    return std::tuple(zone.start_ns, -zone.end_ns, zone.file_order);
  });
  for (std::size_t i = 0; i < zones.size(); ++i) {
    TwinZone& zone = zones[i];
    std::map<std::uint32_t, const TwinZone*> innermost;
    for (std::size_t j = 0; j < i; ++j) {
      if (zones[j].end_ns > zone.start_ns) innermost[zones[j].track] = &zones[j];
    }
    const TwinZone* parent = nullptr;
    for (const auto& [track, open] : innermost) {
      const bool holds = !zone.finished || zone.end_ns <= open->end_ns;
      if (holds && (parent == nullptr || open > parent)) parent = open;
    }
    zone.depth = parent == nullptr ? 0 : parent->depth + 1;
    if (parent == nullptr) {
      while (innermost.contains(zone.track)) ++zone.track;
    } else {
      zone.track = parent->track;
      zone.end_ns = std::min(zone.end_ns, parent->end_ns);
    }
  }
}

void expect_zones(const MemorySink& sink, const std::vector<TwinZone>& twins, bool place_empty) {
  ASSERT_EQ(sink.zones.size(), twins.size());
  for (const TwinZone& twin : twins) {
    SCOPED_TRACE(twin.name);
    const auto zone = std::ranges::find(sink.zones, twin.name, &MemorySink::Zone::name);
    ASSERT_NE(zone, sink.zones.end());
    EXPECT_EQ(zone->start_ns, twin.start_ns);
    EXPECT_EQ(zone->finished, twin.finished);
    if (twin.end_ns != kNeverEnds) {
      EXPECT_EQ(zone->duration_ns, twin.end_ns - twin.start_ns);
    }
    if (place_empty || twin.end_ns > twin.start_ns) {
      EXPECT_EQ(raw(zone->track), twin.track);
      EXPECT_EQ(zone->depth, twin.depth);
    }
  }
}

TEST(ZoneBuilder, BAndEAgreeWithAStack) {
  check_property(400, [](Dice& dice, int size) {
    const std::vector<Step> steps = draw_steps(dice, size, "BE");
    const std::vector<TwinZone> twins = pair_steps(steps);
    const MemorySink sink = import_steps(steps);
    expect_zones(sink, twins, true);
    const auto finished = std::ranges::count(twins, true, &TwinZone::finished);
    EXPECT_EQ(sink.skipped_events, std::ssize(steps) - std::ssize(twins) - finished);
  });
}

// Where an empty zone belongs among ties of both kinds is a matter of taste, so only its time
// counts.
TEST(ZoneBuilder, AnyMixOfXAndBAgreesWithASearchOfAllZones) {
  check_property(600, [](Dice& dice, int size) {
    const std::vector<Step> steps = draw_steps(dice, size, dice.one_in(3) ? "X" : "XXBEE");
    std::vector<TwinZone> twins = pair_steps(steps);
    place(twins);
    expect_zones(import_steps(steps), twins, false);
  });
}

TEST(ZoneBuilder, AShuffledTraceOfManyThreadsKeepsItsNesting) {
  constexpr int kTasks = 30'000;
  Lines events;
  for (std::int64_t i = 0; i < kTasks; ++i) {
    const std::int64_t task = i * 7919 % kTasks;
    const std::string thread = ",\"tid\":" + std::to_string(task % 100 == 0 ? task : task % 3);
    events.push_back(x_event("inner", 10 * task + 1, 9, thread));
    events.push_back(event('B', "outer", 10 * task, thread));
    events.push_back(event('E', "", 10 * task + 10, thread));
  }
  const MemorySink sink = import_events(events);
  Counts counts;
  for (const MemorySink::Zone& zone : sink.zones) {
    ++counts[zone.name + " " + std::to_string(zone.depth) + " " + std::to_string(zone.self_ns)];
  }
  EXPECT_EQ(counts, (Counts{{"outer 0 1000", kTasks}, {"inner 1 9000", kTasks}}));
  EXPECT_EQ(warnings_of(sink), Counts{});
}

TEST(Lanes, AgreeWithASearchForTheLowestFreeOne) {
  check_property(100, [](Dice& dice, int size) {
    formats::chrome::Lanes lanes;
    std::map<TrackId, std::vector<Nanos>> ends_ns;
    Nanos start_ns = 0;
    for (int i = 0; i < 3 * size; ++i) {
      start_ns += dice.between(0, 2);
      const Nanos end_ns = dice.one_in(20) ? kNeverEnds : start_ns + dice.between(0, 20);
      const auto track = static_cast<TrackId>(dice.between(0, 2));
      std::vector<Nanos>& ends = ends_ns[track];
      std::size_t lane = 0;
      while (lane < ends.size() && ends[lane] > start_ns) ++lane;
      ends.resize(std::max(ends.size(), lane + 1));
      ends[lane] = end_ns;
      EXPECT_EQ(lanes.take(track, start_ns, end_ns), lane);
    }
  });
}

}  // namespace
}  // namespace tickline::test

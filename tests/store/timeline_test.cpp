// Each timeline that comes from tiles is held against a plain pass over the twin's events.

#include <gtest/gtest.h>

#include "store/random_capture.hpp"
#include "store/timeline/query.hpp"

namespace tickline::test {
namespace {

using store::LaneKind;

struct Item {
  std::uint32_t row;
  Nanos start_ns;
  Nanos duration_ns;
  std::optional<std::int64_t> key = {};
};

// Row, start, end, busy time, items, and the longest one's duration and start.
using Drawn = std::tuple<std::uint32_t, Nanos, Nanos, Nanos, std::int64_t, Nanos, Nanos>;

std::vector<Drawn> scan(const std::vector<Item>& items, const store::Window& window) {
  std::vector<Drawn> drawn;
  std::map<std::pair<std::uint32_t, Nanos>, std::vector<Item>> buckets;
  for (const Item& item : items) {
    const Nanos end_ns = item.start_ns + item.duration_ns;
    if (item.duration_ns < Nanos{1} << window.shift) {
      if (window.buckets.contains(item.start_ns))
        buckets[{item.row, item.start_ns >> window.shift}].push_back(item);
    } else if (window.buckets.touches(item.start_ns, end_ns)) {
      drawn.emplace_back(item.row, item.start_ns, end_ns, item.duration_ns, 1, item.duration_ns,
                         item.start_ns);
    }
  }
  for (const auto& [place, merged] : buckets) {
    auto& [row, start_ns, end_ns, busy_ns, count, peak_ns, peak_start_ns] =
        drawn.emplace_back(place.first, INT64_MAX, INT64_MIN, 0, std::ssize(merged), -1, 0);
    for (const Item& item : merged) {
      start_ns = std::min(start_ns, item.start_ns);
      end_ns = std::max(end_ns, item.start_ns + item.duration_ns);
      busy_ns += item.duration_ns;
      if (std::pair(item.duration_ns, -item.start_ns) <= std::pair(peak_ns, -peak_start_ns))
        continue;
      peak_ns = item.duration_ns;
      peak_start_ns = item.start_ns;
    }
  }
  std::sort(drawn.begin(), drawn.end());
  return drawn;
}

std::vector<Item> items_of(RandomCapture& capture, store::Lane lane) {
  const MemorySink& twin = capture.twin();
  const store::Catalog& catalog = capture.reader().catalog();
  std::vector<Item> items;
  if (lane.kind == LaneKind::kZones) {
    const Nanos end_ns =
        capture.reader()
            .to_clock_range(catalog.clock_of(TrackId{lane.owner}), {catalog.info.duration_ns})
            .from_ns;
    for (const auto& zone : twin.zones) {
      if (raw(zone.track) != lane.owner) continue;
      items.push_back({zone.depth, zone.start_ns,
                       zone.open ? std::max<Nanos>(end_ns - zone.start_ns, 0) : zone.duration_ns});
    }
  }
  for (const auto& span : twin.spans) {
    if (lane == store::Lane{LaneKind::kSpans, raw(span.track)})
      items.push_back({span.lane, span.start_ns, span.end_ns - span.start_ns});
  }
  for (const Frame& frame : twin.frames) {
    if (lane == store::Lane{LaneKind::kFrames, raw(frame.set)})
      items.push_back({0, frame.start_ns, frame.duration_ns});
  }
  for (const auto& message : twin.messages) {
    if (lane.kind == LaneKind::kMessages &&
        twin.tracks[raw(message.track)].process == store::process_of(catalog, lane)) {
      items.push_back({0, message.time_ns, 0});
    }
  }
  for (const LockEvent& event : twin.lock_events) {
    if (lane == store::Lane{LaneKind::kLocks, raw(event.track)})
      items.push_back({event.row, event.start_ns, event.end_ns - event.start_ns, raw(event.lock)});
  }
  for (const ThreadSlice& slice : twin.thread_slices) {
    if (lane == store::Lane{LaneKind::kStates, raw(slice.track)})
      items.push_back(
          {raw(slice.state), slice.start_ns, slice.end_ns - slice.start_ns, slice.core});
  }
  for (const StackSample& sample : twin.stack_samples) {
    if (lane == store::Lane{LaneKind::kSamples, raw(sample.track)})
      items.push_back({sample.page_faults > 0 ? 1U : 0U, sample.time_ns, 0, raw(sample.stack)});
  }
  return items;
}

store::Window random_window(Dice& dice, const MemorySink& twin) {
  const auto edge_ns = [&] {
    return twin.zones[dice.between(0, std::ssize(twin.zones) - 1)].start_ns;
  };
  const Nanos a_ns = edge_ns();
  const Nanos b_ns = edge_ns();
  return {dice.one_in(4) ? TimeRange() : TimeRange{std::min(a_ns, b_ns), std::max(a_ns, b_ns)},
          static_cast<int>(dice.between(0, dice.one_in(2) ? 20 : 44))};
}

void expect_marks(RandomCapture& capture, store::Lane lane, const store::Window& window) {
  const std::vector<Item> items = items_of(capture, lane);
  std::vector<Drawn> drawn;
  for (const store::Mark& mark : store::query_marks(capture.reader(), lane, window)) {
    drawn.emplace_back(mark.row, mark.start_ns, mark.end_ns, mark.busy_ns, mark.items,
                       mark.peak_duration_ns, mark.peak_start_ns);
    EXPECT_TRUE(std::any_of(items.begin(), items.end(), [&](const Item& item) {
      return item.start_ns == mark.peak_start_ns && item.duration_ns == mark.peak_duration_ns &&
             item.row == mark.row && item.key.value_or(mark.key) == mark.key;
    }));
    if (lane.kind != LaneKind::kZones) continue;
    const auto& zones = capture.twin().zones;
    EXPECT_TRUE(std::any_of(zones.begin(), zones.end(), [&](const MemorySink::Zone& zone) {
      return zone.start_ns == mark.peak_start_ns && zone.depth == mark.row &&
             raw(zone.site) == mark.key && zone.finished == (mark.flags == 0) &&
             zone.label == capture.reader().text(mark.label);
    }));
  }
  std::sort(drawn.begin(), drawn.end());
  EXPECT_EQ(drawn, scan(items, window)) << raw(lane.kind) << lane.owner;
}

void expect_plot(RandomCapture& capture, PlotId plot, const store::Window& window) {
  std::map<Nanos, std::vector<double>> buckets;
  std::optional<Nanos> before_ns;
  std::optional<Nanos> after_ns;
  for (const auto& [owner, time_ns, value] : capture.twin().samples) {
    if (owner != plot) continue;
    if (time_ns < window.buckets.from_ns)
      before_ns = std::max(before_ns.value_or(time_ns), time_ns);
    if (time_ns >= window.buckets.to_ns) after_ns = std::min(after_ns.value_or(time_ns), time_ns);
    if (!window.buckets.contains(time_ns)) continue;
    buckets[time_ns >> window.shift].push_back(
        std::visit([](auto number) { return static_cast<double>(number); }, value));
  }
  const std::vector<store::PlotMark> marks = store::query_plot(capture.reader(), plot, window);
  ASSERT_EQ(marks.size(), buckets.size() + before_ns.has_value() + after_ns.has_value());
  EXPECT_TRUE(!before_ns || marks.front().end_ns == before_ns);
  EXPECT_TRUE(!after_ns || marks.back().start_ns == after_ns);
  auto mark = marks.begin() + (before_ns ? 1 : 0);
  for (const auto& [bucket, values] : buckets) {
    const auto [min, max] = std::minmax_element(values.begin(), values.end());
    EXPECT_EQ(std::tuple(mark->start_ns >> window.shift, mark->items, mark->min, mark->max),
              std::tuple(bucket, std::ssize(values), *min, *max));
    ++mark;
  }
}

TEST(Timeline, EveryKindMatchesAScanAtEveryZoom) {
  check_property(60, [](Dice& dice, int size) {
    RandomCapture capture(dice, size + 1);
    const auto lanes = store::lane_rows(capture.reader());
    for (const LaneKind kind : {LaneKind::kLocks, LaneKind::kStates, LaneKind::kSamples}) {
      for (std::uint32_t id = 0; id < capture.twin().tracks.size(); ++id)
        EXPECT_EQ(lanes.contains({kind, id}), !items_of(capture, {kind, id}).empty());
    }
    for (const auto& [lane, rows] : lanes) {
      const store::Window window = random_window(dice, capture.twin());
      if (lane.kind == LaneKind::kPlot) {
        expect_plot(capture, PlotId{lane.owner}, window);
        continue;
      }
      expect_marks(capture, lane, window);
      std::uint32_t deepest = 0;
      for (const Item& item : items_of(capture, lane)) deepest = std::max(deepest, item.row);
      EXPECT_EQ(rows, deepest + 1);
    }
  });
}

TEST(Timeline, AWideViewReadsNoBlockAndKeepsTheSpike) {
  const TempFolder folder;
  const auto writer = store::Writer::create(folder.file("a"), {.mode = store::WriteMode::kScratch});
  const TrackId track = writer->add_track({writer->add_process({})});
  const SiteId usual = writer->add_site({"usual"});
  const SiteId spike = writer->add_site({"spike"});
  std::vector<ZoneEvent> events;
  for (Nanos i = 0; i < 1 << 20; ++i) {
    events.push_back(ZoneEvent::begin(100 * i, i == 777777 ? spike : usual));
    events.push_back(ZoneEvent::end(100 * i + (i == 777777 ? 90 : 20)));
  }
  writer->add_zone_events(track, events);
  writer->finish();
  store::Database(folder.file("a"), "", store::Database::Access::kWrite, "a")
      .execute("DELETE FROM packs");

  store::Reader reader(folder.file("a"));
  std::int64_t items = 0;
  std::vector<Nanos> spikes_ns;
  for (const store::Mark& mark : store::query_marks(reader, {LaneKind::kZones, 0}, {{}, 16})) {
    items += mark.items;
    if (mark.key == raw(spike)) spikes_ns.push_back(mark.peak_start_ns);
  }
  EXPECT_EQ(items, 1 << 20);
  EXPECT_EQ(spikes_ns, std::vector<Nanos>{77777700});
}

}  // namespace
}  // namespace tickline::test

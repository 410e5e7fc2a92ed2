// Whatever goes into a capture comes out again.

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "store/random_capture.hpp"
#include "store/read/events.hpp"
#include "store/read/verify.hpp"

namespace tickline::test {
namespace {

using store::AttributeOwner;

MemorySink::Attributes attributes(store::Reader& reader, TrackId track, AttributeOwner owner,
                                  std::int64_t index, Nanos start_ns) {
  MemorySink::Attributes found;
  for (const auto& [key, value] : store::attributes_of(reader, track, owner, index, start_ns)) {
    EXPECT_TRUE(found.emplace(key, value).second) << "the key is listed twice: " << key;
  }
  return found;
}

void expect_zones(RandomCapture& capture) {
  std::vector<const MemorySink::Zone*> expected;
  expected.reserve(capture.twin().zones.size());
  for (const auto& zone : capture.twin().zones) expected.push_back(&zone);
  std::stable_sort(expected.begin(), expected.end(),
                   [](const auto* a, const auto* b) { return a->track < b->track; });
  store::Reader& reader = capture.reader();
  std::size_t seen = 0;
  const auto check_block = [&](TrackId track, const store::ZoneBlock& block) {
    std::ptrdiff_t ancestor = expected.at(seen)->parent;
    for (auto carried = block.carried.rbegin(); carried != block.carried.rend(); ++carried) {
      const MemorySink::Zone& twin = capture.twin().zones.at(ancestor);
      ASSERT_EQ(carried->site, twin.site);
      ASSERT_EQ(carried->start_ns, capture.capture_time(track, twin.start_ns));
      ancestor = twin.parent;
    }
    ASSERT_EQ(ancestor, -1);
    std::int64_t index = block.first_index;
    for (const store::Zone& zone : block.zones) {
      const MemorySink::Zone& twin = *expected.at(seen++);
      ASSERT_EQ(std::tuple(track, zone.site, zone.depth),
                std::tuple(twin.track, twin.site, twin.depth));
      ASSERT_EQ(zone.start_ns, capture.capture_time(track, twin.start_ns));
      ASSERT_EQ(reader.text(zone.label), twin.label);
      ASSERT_EQ(zone.state == store::ZoneState::kFinished, twin.finished);
      ASSERT_EQ(attributes(reader, track, AttributeOwner::kZone, index++, zone.start_ns),
                twin.attributes);
      if (zone.state == store::ZoneState::kOpen) continue;
      ASSERT_EQ(std::pair(zone.duration_ns, zone.self_ns),
                std::pair(twin.duration_ns, twin.self_ns));
    }
  };
  store::for_each_zone_block(reader, store::zone_blocks(reader, {}), check_block);
  EXPECT_EQ(seen, expected.size());
}

TEST(RoundTrip, Zones) {
  check_property(60, [](Dice& dice, int size) {
    RandomCapture capture(dice, size);
    expect_zones(capture);
    store::verify(capture.reader());
    const auto& zones = capture.twin().zones;
    EXPECT_EQ(capture.reader().info().zones, std::ssize(capture.selected({})));
    EXPECT_EQ(capture.reader().info().unfinished_zones,
              std::count_if(zones.begin(), zones.end(), [](const auto& zone) {
                return !zone.finished && zone.site != kUnknownSite;
              }));
  });
}

// Kind, owner, time, and two numbers that depend on the kind.
using Fact = std::tuple<std::string, std::uint32_t, Nanos, Number, std::int64_t>;

std::multiset<Fact> stored_facts(RandomCapture& capture, TimeRange range) {
  store::Reader& reader = capture.reader();
  const MemorySink& twin = capture.twin();
  std::multiset<Fact> facts;
  for (std::uint32_t id = 0; id < twin.tracks.size(); ++id) {
    store::for_each_sample(reader, PlotId{id}, range, [&](Nanos time_ns, Number value) {
      facts.emplace("sample", id, time_ns, value, 0);
    });
    store::for_each_frame(reader, FrameSetId{id}, range, [&](const Frame& frame) {
      facts.emplace("frame", id, frame.start_ns, frame.duration_ns, frame.index);
    });
    store::for_each_span(reader, TrackId{id}, range, [&](const Span& span, std::int64_t index) {
      facts.emplace(span.finished ? "span" : "open span", id, span.start_ns,
                    span.end_ns - span.start_ns, span.lane);
      EXPECT_EQ(attributes(reader, span.track, AttributeOwner::kSpan, index, span.start_ns),
                twin.spans.at(index).attributes);
    });
    store::for_each_message(reader, TrackId{id}, range, [&](const Message& message, auto index) {
      facts.emplace(message.text, id, message.time_ns, Nanos{message.is_marker},
                    raw(message.severity));
      EXPECT_EQ(attributes(reader, message.track, AttributeOwner::kMessage, index, message.time_ns),
                twin.messages.at(index).attributes);
    });
  }
  store::for_each_link(reader, range, [&](const Link& link) {
    facts.emplace("link", raw(link.to.track), link.from.time_ns, link.to.time_ns, link.to.depth);
  });
  return facts;
}

std::multiset<Fact> given_facts(const RandomCapture& capture, TimeRange range) {
  std::multiset<Fact> facts;
  const auto add = [&](const std::string& kind, std::uint32_t id, Nanos time_ns, Number first,
                       std::int64_t second) {
    const Nanos mapped_ns = capture.capture_time(TrackId{id}, time_ns);
    if (range.contains(mapped_ns)) facts.emplace(kind, id, mapped_ns, first, second);
  };
  const MemorySink& twin = capture.twin();
  for (const auto& one : twin.samples) add("sample", raw(one.plot), one.time_ns, one.value, 0);
  for (const auto& one : twin.frames)
    add("frame", raw(one.set), one.start_ns, one.duration_ns, one.index);
  for (const auto& one : twin.spans) {
    add(one.finished ? "span" : "open span", raw(one.track), one.start_ns,
        one.end_ns - one.start_ns, one.lane);
  }
  for (const auto& one : twin.messages) {
    add(one.text, raw(one.track), one.time_ns, Nanos{one.is_marker}, raw(one.severity));
  }
  for (const auto& one : twin.links) {
    add("link", raw(one.to.track), one.from.time_ns,
        capture.capture_time(one.to.track, one.to.time_ns), one.to.depth);
  }
  return facts;
}

TEST(RoundTrip, EveryOtherKindInAnyRange) {
  check_property(60, [](Dice& dice, int size) {
    RandomCapture capture(dice, size);
    const TimeRange range = capture.random_selection(dice).range;
    EXPECT_EQ(stored_facts(capture, range), given_facts(capture, range));
  });
}

TEST(RoundTrip, TheSqlViewsGiveCaptureTime) {
  check_property(20, [](Dice& dice, int size) {
    RandomCapture capture(dice, size);
    store::Database& database = capture.reader().database();
    std::size_t seen = 0;
    for (auto row = database.query("SELECT id, time_ns FROM messages"); row.next(); ++seen) {
      const auto& twin = capture.twin().messages.at(row.integer(0));
      EXPECT_EQ(row.integer(1), capture.capture_time(twin.track, twin.time_ns));
    }
    EXPECT_EQ(seen, capture.twin().messages.size());
    auto total = database.query("SELECT sum(count), sum(self_ns) FROM site_stats");
    ASSERT_TRUE(total.next());
    Nanos self_ns = 0;
    for (const auto* zone : capture.selected({})) self_ns += zone->self_ns;
    EXPECT_EQ(total.integer(0), std::ssize(capture.selected({})));
    EXPECT_EQ(total.integer(1), self_ns);
  });
}

}  // namespace
}  // namespace tickline::test

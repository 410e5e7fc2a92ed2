#include <numeric>

#include "analysis/frames/series.hpp"
#include "support/property.hpp"
#include "why/scene.hpp"

namespace tickline::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Frames : public Scene {
 protected:
  // They take 1 to 200 us, in that order.
  void play_ramp() {
    for (Nanos time_us = 1; time_us <= 200; ++time_us) frame([&] { main.run(time_us); });
  }
  Words set_values(const Words& options, const Words& keys) {
    return pick(ask("frames", options).at("sets"), keys);
  }
  Words hitches(const Words& options) {
    return pick(ask("frames", options).at("sets").at(0).at("hitches"), {"index"});
  }
};

TEST_F(Frames, GivesTheDistributionAndTheLows) {
  play_ramp();
  EXPECT_THAT(set_values({}, {"name", "count", "min_ns", "mean_ns", "p50_ns", "p99_ns", "max_ns",
                              "low_1_ns", "low_0_1_ns", "hitch_count"}),
              ElementsAre("render 200 1000 100500 100000 198000 200000 199500 200000 0"));
  EXPECT_THAT(tickline("frames").out,
              HasSubstr("No hitches over the budget of 200 us (2 x the median)."));
}

TEST_F(Frames, TheOptionGoesBeforeTheProgramsBudget) {
  play_ramp();
  writer->set_frame_budget(set, 198'000);
  EXPECT_THAT(set_values({}, {"budget_from"}), ElementsAre("program"));
  EXPECT_THAT(hitches({}), ElementsAre("198", "199"));
  EXPECT_THAT(hitches({"--budget", "199us"}), ElementsAre("199"));
  EXPECT_THAT(hitches({"--budget", "1us", "--limit", "3"}), ElementsAre("197", "198", "199"));
  EXPECT_THAT(tickline("frames", {"--budget", "1us"}).out, HasSubstr("and 189 shorter ones"));
}

TEST_F(Frames, ARangeKeepsIndexesAndTheBudget) {
  play_ramp();
  const Words range{"--from", "1us", "--to", "6us"};
  EXPECT_THAT(set_values(range, {"count", "max_ns", "budget_ns"}), ElementsAre("2 3000 200000"));
  EXPECT_THAT(hitches({"--from", "1us", "--to", "6us", "--budget", "0"}), ElementsAre("1", "2"));
  EXPECT_THAT(set_values({"--from", "1h"}, {"count", "p50_ns"}), ElementsAre("0 0"));
}

TEST_F(Frames, SaysHowManyAreMissing) {
  play_ramp();
  next_index += 3;
  play_ramp();
  EXPECT_THAT(tickline("frames").out, HasSubstr("400 frames, and 3 missing from the numbering"));
}

TEST_F(Frames, AZoneGoesByItsNameOrItsFullName) {
  main.zone({"step", "physics"}, [&] { main.run(10); });
  main.zone({"step", "ai"}, [&] { main.run(20); });
  EXPECT_THAT(set_values({"--zone", "step"}, {"name", "path", "count"}), ElementsAre("step  2"));
  EXPECT_THAT(set_values({"--zone", "(ai)step"}, {"path", "max_ns"}), ElementsAre("ai 20000"));
}

TEST(Durations, MatchASortedList) {
  check_property(60, [](Dice& dice, int size) {
    const bool is_exact = dice.one_in(2);
    analysis::Durations durations(is_exact ? 10'000 : 5);
    std::vector<Nanos> all(size * 20 + 1);
    for (Nanos& one : all) durations.add(one = dice.between(0, Nanos{1} << dice.between(1, 40)));
    std::sort(all.begin(), all.end());
    const auto expect_close = [&](Nanos found_ns, Nanos exact_ns) {
      EXPECT_LE(std::abs(found_ns - exact_ns), is_exact ? 0 : exact_ns / 50);
    };
    for (const int per_mille : {1, 10, 500, 990}) {
      const std::int64_t rank = (std::ssize(all) * per_mille + 999) / 1000;
      expect_close(durations.percentile_ns(per_mille), all[rank - 1]);
      expect_close(durations.low_ns(per_mille),
                   std::accumulate(all.end() - rank, all.end(), Nanos{0}) / rank);
    }
    const auto buckets = durations.histogram(12);
    EXPECT_LE(buckets.size(), 12U);
    auto next = all.begin();
    for (const analysis::DurationBucket& bucket : buckets) {
      EXPECT_EQ(std::lower_bound(all.begin(), all.end(), bucket.low_ns), next);
      next += bucket.count;
    }
    EXPECT_EQ(next, all.end());
  });
}

TEST(FrameSeries, ListsTheOutermostInstancesInTimeOrder) {
  check_property(30, [](Dice& dice, int size) {
    const TempFolder folder;
    store::WriterOptions options;
    options.tuning.block_zones = dice.between(2, 20);
    const auto writer = store::Writer::create(folder.file("a"), options);
    const ProcessId process = writer->add_process({"1"});
    const SiteId wanted = writer->add_site({"wanted"});
    const SiteId other = writer->add_site({"other"});

    std::vector<std::tuple<Nanos, TrackId, Nanos>> expected;
    for (const char* tid : {"1", "2", "3"}) {
      const TrackId track = writer->add_track({.process = process, .tid = tid});
      std::vector<ZoneEvent> events{ZoneEvent::begin(0, other)};
      std::vector<ZoneEvent> open = events;
      for (Nanos now_ns = 1; now_ns < size * 5; now_ns += dice.between(1, 3)) {
        if (open.empty() || dice.one_in(2)) {
          open.push_back(ZoneEvent::begin(now_ns, dice.one_in(2) ? wanted : other));
          events.push_back(open.back());
          continue;
        }
        const ZoneEvent begin = open.back();
        open.pop_back();
        events.push_back(ZoneEvent::end(now_ns));
        const bool is_outermost = std::none_of(open.begin(), open.end(),
                                               [&](const auto& one) { return one.site == wanted; });
        if (begin.site != wanted || !is_outermost) continue;
        expected.emplace_back(begin.time_ns, track, now_ns - begin.time_ns);
      }
      writer->add_zone_events(track, events);
    }
    writer->finish();
    std::sort(expected.begin(), expected.end());

    store::Reader reader(folder.file("a"));
    const analysis::FrameSeries series(reader, analysis::zone_named(reader.catalog(), "wanted"),
                                       dice.one_in(2) ? 3 : 10'000);
    decltype(expected) found;
    series.for_each([&](const analysis::SeriesFrame& frame) {
      EXPECT_EQ(frame.index, std::ssize(found));
      found.emplace_back(frame.start_ns, *frame.track, frame.duration_ns);
    });
    EXPECT_EQ(found, expected);
  });
}

}  // namespace
}  // namespace tickline::test

#include <gmock/gmock.h>

#include <cmath>
#include <numeric>
#include <tuple>

#include "analysis/utilization/curve.hpp"
#include "analysis/utilization/distribution.hpp"
#include "analysis/utilization/minimum.hpp"
#include "support/property.hpp"

namespace tickline::test {
namespace {

using namespace analysis;

constexpr Nanos kSecond = 1'000'000'000;
constexpr int kProcessors = 4;

// A series the slow way: how many processors are lost in each tick.
struct Ticks {
  Nanos start = 0;
  std::vector<int> lost;

  Nanos length() const { return std::ssize(lost); }
  // Of each window, by its start.
  std::vector<double> means(Nanos size) const {
    size = std::min(size, length());
    std::vector<double> found;
    int sum = std::accumulate(lost.begin(), lost.begin() + size, 0);
    for (Nanos at = 0; at + size <= length(); ++at) {
      found.push_back(1 - sum / static_cast<double>(kProcessors * size));
      if (at + size < length()) sum += lost[at + size] - lost[at];
    }
    return found;
  }
};

std::vector<Series> series_of(const std::vector<Ticks>& all, Nanos tick_ns = 1) {
  std::vector<Series> series;
  for (const Ticks& ticks : all) {
    Series::Builder builder(ticks.start * tick_ns, 0);
    for (Nanos at = 0; at < ticks.length(); ++at) {
      builder.set((ticks.start + at) * tick_ns, kFullLevel);  // The last level of a time counts.
      builder.set((ticks.start + at) * tick_ns, kFullLevel / kProcessors * ticks.lost[at]);
    }
    series.push_back(std::move(builder).finish((ticks.start + ticks.length()) * tick_ns));
  }
  return series;
}

std::vector<Ticks> random_ticks(Dice& dice, int size) {
  std::vector<Ticks> all(dice.one_in(2) ? 1 : dice.between(2, 3));
  for (Ticks& ticks : all) {
    ticks.start = dice.between(0, 50);
    const std::int64_t deepest = dice.between(0, kProcessors);
    const std::int64_t rarity = dice.between(1, 6);
    const std::int64_t longest = dice.between(1, 8);
    for (std::int64_t steps = dice.between(1, 1 + 3 * size); steps > 0; --steps) {
      const auto lost = static_cast<int>(dice.one_in(rarity) ? dice.between(0, deepest) : 0);
      ticks.lost.insert(ticks.lost.end(), dice.between(1, longest), lost);
    }
  }
  return all;
}

Nanos random_size(Dice& dice, const std::vector<Ticks>& all) {
  return dice.between(1, dice.one_in(3) ? all.front().length() + 5 : 30);
}

double slow_mmu(const std::vector<Ticks>& all, Nanos size) {
  double least = 1;
  for (const Ticks& ticks : all) least = std::min(least, std::ranges::min(ticks.means(size)));
  return least;
}

// From one tick to the next, a window's mean moves at an even pace.
class SlowDistribution {
 public:
  SlowDistribution(const std::vector<Ticks>& all, Nanos size) : mmu_(slow_mmu(all, size)) {
    for (const Ticks& ticks : all) {
      const std::vector<double> means = ticks.means(size);
      for (std::size_t at = 1; at < means.size(); ++at) {
        moves_.emplace_back(std::minmax(means[at - 1], means[at]));
      }
    }
  }

  double share_up_to(double utilization) const {
    if (moves_.empty()) return utilization >= mmu_ ? 1 : 0;
    double sum = 0;
    for (const auto& [low, high] : moves_) {
      if (utilization >= low) sum += utilization >= high ? 1 : (utilization - low) / (high - low);
    }
    return sum / static_cast<double>(moves_.size());
  }

  double quantile(double share) const {
    double low = mmu_;
    double high = 1;
    while (high - low > 1e-8) {
      const double middle = (low + high) / 2;
      (share_up_to(middle) >= share - 1e-12 ? high : low) = middle;
    }
    return low;
  }

 private:
  double mmu_;
  std::vector<std::pair<double, double>> moves_;
};

TEST(UtilizationSeries, GivesTheKnownAnswersOfASquareWave) {
  const std::vector<Series> wave = series_of({{0, {0, 4, 0, 4, 0}}}, kSecond);
  const std::vector<std::pair<Nanos, std::vector<double>>> worst_means{{0, {}},
                                                                       {kSecond / 1000, {0, 0}},
                                                                       {kSecond, {0, 0}},
                                                                       {2 * kSecond, {0.5, 0.5}},
                                                                       {3 * kSecond, {1.0 / 3}},
                                                                       {4 * kSecond, {0.5}},
                                                                       {5 * kSecond, {0.6}},
                                                                       {6 * kSecond, {0.6}}};
  for (const auto& [window_ns, means] : worst_means) {
    EXPECT_DOUBLE_EQ(minimum_utilization(wave, window_ns), means.empty() ? 0 : means.front());
    std::vector<double> found;
    for (const Window& window : worst_windows(wave, window_ns, 2))
      found.push_back(window.utilization);
    EXPECT_THAT(found, testing::Pointwise(testing::DoubleEq(), means)) << window_ns;
  }
  EXPECT_NEAR(bounded_utilization(wave, 2 * kSecond, 0.5), 1.0 / 3, 1e-9);
  for (const double share : {0.001, 0.01, 0.05, 0.5}) {
    EXPECT_NEAR(utilization_quantiles(wave, kSecond, 0, {&share, 1})[0], share, 1e-6);
    EXPECT_NEAR(utilization_quantiles(wave, 3 * kSecond, 1.0 / 3, {&share, 1})[0], (1 + share) / 3,
                1e-6);
  }
  const std::vector<Nanos> sizes_ns = default_windows(wave);
  ASSERT_EQ(sizes_ns.size(), 100);
  EXPECT_EQ(sizes_ns.front(), kSecond);
  EXPECT_EQ(sizes_ns.back(), 5 * kSecond);
}

TEST(UtilizationSeries, TheSizesReachTheWholeRunIfNothingStopsTheApplication) {
  Ticks ticks{0, std::vector<int>(2000)};
  std::fill_n(ticks.lost.begin() + 500, 3, 1);
  const std::vector<Nanos> sizes_ns = default_windows(series_of({ticks}, kSecond / 1000));
  EXPECT_EQ(sizes_ns.front(), kSecond / 1000);
  EXPECT_EQ(sizes_ns.back(), 2 * kSecond);
}

TEST(UtilizationSeries, ANanosecondCountsAfterAYear) {
  constexpr Nanos kYear = 365LL * 24 * 3600 * kSecond;
  Series::Builder builder(0, 0);
  builder.set(0, kFullLevel / 4);
  builder.set(kYear, kFullLevel);
  builder.set(kYear + 1, 0);
  const std::vector series{std::move(builder).finish(kYear + 9)};
  EXPECT_EQ(minimum_utilization(series, 2), 0.375);
  EXPECT_EQ(worst_windows(series, 2, 1).at(0).start_ns, kYear - 1);
}

TEST(UtilizationSeries, TheMinimumAndItsBoundAreThoseOfEveryWindow) {
  check_property(150, [](Dice& dice, int size) {
    const std::vector<Ticks> all = random_ticks(dice, size / 2);
    const Nanos tick_ns = dice.one_in(2) ? 1 : dice.between(2, 100 * kSecond);
    const std::vector<Series> series = series_of(all, tick_ns);
    double bounded = 1;
    for (Nanos ticks = std::ranges::max(all, {}, &Ticks::length).length() + 1; ticks > 0; --ticks) {
      const double mmu = slow_mmu(all, ticks);
      bounded = std::min(bounded, mmu);
      if (ticks > 10 && !dice.one_in(10)) continue;
      ASSERT_NEAR(minimum_utilization(series, ticks * tick_ns), mmu, 1e-12) << ticks;
      ASSERT_NEAR(bounded_utilization(series, ticks * tick_ns, mmu), bounded, 1e-9) << ticks;
    }
  });
}

TEST(UtilizationSeries, EachWorstWindowIsTheLowestAndEarliestThatOverlapsNoneBefore) {
  check_property(300, [](Dice& dice, int size) {
    const std::vector<Ticks> all = random_ticks(dice, size);
    const Nanos window = random_size(dice, all);
    std::vector<std::tuple<double, Nanos, std::size_t>> every;
    for (std::size_t index = 0; index < all.size(); ++index) {
      Nanos start = all[index].start;
      for (const double mean : all[index].means(window)) every.emplace_back(mean, start++, index);
    }
    std::ranges::sort(every);
    const std::vector<Window> found = worst_windows(series_of(all), window, 10);
    std::vector<Nanos> starts;
    for (const auto& [mean, start, index] : every) {
      const auto overlaps = [at = start, window](Nanos other) {
        return std::abs(other - at) < window;
      };
      if (starts.size() == 10 || std::ranges::any_of(starts, overlaps)) continue;
      const Window& next = found.at(starts.size());
      ASSERT_EQ(std::tie(next.start_ns, next.series), std::tie(start, index));
      EXPECT_EQ(next.duration_ns, std::min(window, all[index].length()));
      EXPECT_NEAR(next.utilization, mean, 1e-12);
      starts.push_back(start);
    }
    EXPECT_EQ(found.size(), starts.size());
  });
}

TEST(UtilizationSeries, PercentilesAndTheHistogramAreThoseOfEveryWindow) {
  check_property(200, [](Dice& dice, int size) {
    const std::vector<Ticks> all = random_ticks(dice, size);
    const Nanos window = random_size(dice, all);
    const Nanos tick_ns = dice.one_in(2) ? 1 : 1'000'003;
    const std::vector<Series> series = series_of(all, tick_ns);
    const double mmu = minimum_utilization(series, window * tick_ns);
    const SlowDistribution slow(all, window);

    std::vector shares{0.0, 0.001, 0.01, 0.05};
    if (dice.one_in(2)) shares.push_back(static_cast<double>(dice.between(1, 100)) / 100);
    const std::vector<double> found = utilization_quantiles(series, window * tick_ns, mmu, shares);
    for (std::size_t index = 0; index < shares.size(); ++index) {
      EXPECT_NEAR(found[index], slow.quantile(shares[index]), 1e-4) << shares[index];
    }

    const auto buckets = utilization_histogram(series, window * tick_ns, mmu, 10);
    EXPECT_LE(buckets.size(), 10);
    EXPECT_EQ(buckets.at(0).low, mmu);
    double share = 0;
    for (const UtilizationBucket& bucket : buckets) {
      share += bucket.share;
      EXPECT_GE(share + 1e-6, slow.share_up_to(bucket.high - 1e-9));
      EXPECT_LE(share - 1e-6, slow.share_up_to(bucket.high + 1e-9));
    }
    EXPECT_NEAR(share, 1, 1e-6);
  });
}

TEST(UtilizationSeries, ARoughBandAlwaysHoldsTheMinimumAndNearlyAlwaysAPercentile) {
  int bands = 0;
  int misses = 0;
  int narrow = 0;
  check_property(300, [&](Dice& dice, int size) {
    const std::vector<Ticks> all = random_ticks(dice, size);
    const Nanos window = random_size(dice, all);
    const WindowSample sample(series_of(all, 1000), window * 1000, dice.between(1, 400));
    const double mmu = slow_mmu(all, window);
    EXPECT_LE(sample.minimum().low, mmu + 1e-12);
    EXPECT_GE(sample.minimum().high, mmu - 1e-12);
    const double p95 = SlowDistribution(all, window).quantile(0.05);
    const BandedValue estimate = sample.quantile(0.05);
    ++bands;
    if (p95 < estimate.low - 1e-6 || p95 > estimate.high + 1e-6) ++misses;
    if (estimate.high - estimate.low < 0.2) ++narrow;
  });
  EXPECT_LE(misses, bands / 20);
  EXPECT_GT(narrow, bands / 2);
}

}  // namespace
}  // namespace tickline::test

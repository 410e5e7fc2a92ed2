// Histograms, outliers and peaks.

#include <gmock/gmock.h>

#include <cmath>
#include <numeric>

#include "analysis/cycles/record.hpp"
#include "analysis/cycles/wake_ups.hpp"
#include "model/error.hpp"
#include "support/property.hpp"

namespace tickline::analysis {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::IsEmpty;

constexpr Nanos kMs = 1'000'000;

BinHistogram histogram_of(const Bins& bins, const std::vector<double>& values) {
  BinHistogram histogram(bins);
  for (const double value : values) histogram.add(value);
  return histogram;
}

WakeUps wake_ups_at(const std::vector<Nanos>& times, Nanos unit_ns, std::size_t limit = 100) {
  WakeUps wake_ups({}, limit);
  for (std::size_t at = 1; at < times.size(); ++at)
    wake_ups.add_interval(times[at - 1] * unit_ns, times[at] * unit_ns);
  return wake_ups;
}

TEST(BinHistogram, WritesAndroidsStringAndBars) {
  const Bins work = default_bins(kWork, 4 * kMs, {});
  const BinHistogram histogram = histogram_of(work, {3.9, 4, 4, 4.1, 4.125});
  EXPECT_EQ(histogram.text(), "1,0.25,20,2,{8|4,9|1}");
  EXPECT_EQ(histogram.bars(0),
            "   3.75 |        0\n"
            "      4 |------  4\n"
            "   4.25 |--      1\n"
            "    4.5 |        0\n\n");
  EXPECT_EQ(histogram_of(work, {1.875, 1.876, 6.874, 6.875}).text(),
            "1,0.25,20,2,{-1|1,0|1,19|1,20|1}");
  EXPECT_EQ(BinHistogram(work).text(), "1,0.25,20,2,{}");
  EXPECT_EQ(BinHistogram(work).bars(4), "");
}

TEST(BinHistogram, TakesExtremeValuesAndCounts) {
  BinHistogram histogram = histogram_of({1, 1, 0}, {1e300, -HUGE_VAL, 4294967296.0});
  EXPECT_FALSE(histogram.add(NAN));
  histogram.merge(BinHistogram::parse("1,1,1,0,{0|4294967296}"));
  EXPECT_EQ(histogram.text(), "1,1,1,0,{-1|1,0|4294967296,1|2}");
  EXPECT_EQ(histogram.bars(1), "       < |--" + std::string(66, ' ') + "1\n       0 |" +
                                   std::string(66, '-') + "  4294967296\n       > |----" +
                                   std::string(64, ' ') + "2\n\n");
  EXPECT_EQ(histogram_of({0.1, 5, 0}, {0.15, 0.35}).text(), "1,0.1,5,0,{2|1,4|1}");
}

TEST(BinHistogram, RefusesWhatIsNoHistogram) {
  for (const char* text :
       {"", "2,1,1,0,{}", "0.25,20,2,{}", "1,0,1,0,{}", "1,nan,1,0,{}", "1,1,0,0,{}", "1,1,1,0",
        "1,1,1,0,{", "1,1,1,0,{0|1,}", "1,1,1,0,{2|1}", "1,1,1,0,{-2|1}", "1,1,1,0,{0|-1}",
        "1,1,1,0,{0|1,0|1}", "1,1,1,0,{}x"}) {
    EXPECT_THROW(BinHistogram::parse(text), RequestError) << text;
  }
  EXPECT_THROW(BinHistogram({1, 2, 0}).merge(BinHistogram({1, 2, 1})), RequestError);
}

TEST(BinHistogram, ScalesAndFitsItsDefaults) {
  EXPECT_EQ(default_bins(kLatency, 4 * kMs, {12, 28}).text(), "2,10,10");
  EXPECT_EQ(default_bins(kWarmUp, 4 * kMs, {8, 8}).text(), "5,10,10");
  EXPECT_EQ(default_bins(kWork, kMs / 4, {}).text(), "0.015625,20,0.125");
  EXPECT_EQ(default_bins(kWork, 10'666'667, {}).text(), "0.666667,20,5.33333");
  EXPECT_EQ(default_bins(kLatency, 4 * kMs, {80, 120}).text(), "5,10,80");
}

TEST(BinHistogram, FittedBinsHoldTheValuesAndSurviveTheString) {
  test::check_property(300, [](test::Dice& dice, int size) {
    const double unit = std::pow(10.0, dice.between(-9, 12));
    const std::int64_t base = dice.between(-10'000'000, 10'000'000) / dice.between(1, 1'000'000);
    std::vector<double> values(size + 1);
    ValueRange range;
    for (double& value : values)
      range.add(value = unit * static_cast<double>(base + dice.between(0, size * size)));
    const BinHistogram histogram = histogram_of(Bins::fitted_to(range, 10), values);
    EXPECT_GE(histogram.counts().cells().front().index, 0);
    EXPECT_LT(histogram.counts().cells().back().index, 10);
    BinHistogram twice = BinHistogram::parse(histogram.text());
    twice.merge(histogram);
    const std::vector<double> once = values;
    values.insert(values.end(), once.begin(), once.end());
    EXPECT_EQ(twice.text(), histogram_of(histogram.bins(), values).text());
  });
}

TEST(WakeUps, FindsOutliersAtAnyScale) {
  for (const Nanos unit_ns : {kMs, kMs / 100}) {
    const WakeUps found = wake_ups_at({0, 4, 8, 16, 20, 27, 39}, unit_ns);
    EXPECT_THAT(found.outliers.kept(),
                ElementsAre(FieldsAre(8 * unit_ns, 8 * unit_ns, 8 * unit_ns),
                            FieldsAre(27 * unit_ns, 12 * unit_ns, 19 * unit_ns)));
    EXPECT_NEAR(found.mean_ns().value() / unit_ns, 4.014985, 1e-6);
  }
  EXPECT_EQ(wake_ups_at({0, 5, 10, 20}, kMs).outliers.total(), 1);
  EXPECT_THAT(wake_ups_at({0, 10, 20, 39}, kMs).outliers.kept(), IsEmpty());
  EXPECT_THAT(wake_ups_at({7, 7, 7}, kMs).outliers.kept(), IsEmpty());
}

TEST(WakeUps, OpensAHistogramEveryTenMinutesAndKeepsTheNewest) {
  std::vector<Nanos> minutes(27);
  std::iota(minutes.begin(), minutes.end(), 0);
  const WakeUps found = wake_ups_at(minutes, 60'000 * kMs, 2);
  EXPECT_EQ(found.histograms.hidden(), 1);
  EXPECT_EQ(found.histograms.kept()[0].start_ns, 11 * 60'000 * kMs);
  EXPECT_THAT(found.histograms.kept()[0].jiffies.cells(), ElementsAre(FieldsAre(600'000, 10)));
  EXPECT_THAT(wake_ups_at({0, 399'999}, 1).histograms.kept()[0].jiffies.cells(),
              ElementsAre(FieldsAre(3, 1)));
}

TEST(WakeUps, AFastLoopGetsFinerBins) {
  EXPECT_EQ(jiffy_for(1000 * kMs), kMs / 10);
  EXPECT_EQ(jiffy_for(kMs), kMs / 10);
  EXPECT_EQ(jiffy_for(kMs - 1), kMs / 100);
  EXPECT_EQ(jiffy_for(1), 1);
}

TEST(PeakRule, CountsEachGapOnce) {
  PeakRule rule;
  for (const double gap : {100, 110, 90, 100}) EXPECT_FALSE(rule.add(gap));
  EXPECT_DOUBLE_EQ(rule.mean(), 100);
  EXPECT_NEAR(rule.deviation(), 8.165, 1e-3);
  EXPECT_TRUE(PeakRule(rule).add(400));
  EXPECT_FALSE(rule.add(140));
  EXPECT_DOUBLE_EQ(rule.mean(), 108);
  EXPECT_NEAR(rule.deviation(), 19.235, 1e-3);
}

TEST(PeakRule, KeepsItsOverallMeanOverAnyNumberOfGaps) {
  PeakRule rule;
  for (int gap = 0; gap < 50'000; ++gap) ASSERT_FALSE(rule.add(100));
  EXPECT_FALSE(PeakRule(rule).add(199));
  EXPECT_TRUE(rule.add(201));
  EXPECT_FALSE(rule.add(5000));
  EXPECT_EQ(rule.mean(), 5000);
}

}  // namespace
}  // namespace tickline::analysis

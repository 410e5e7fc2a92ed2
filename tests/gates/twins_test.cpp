#include <fnmatch.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "gates/scripted_run.hpp"
#include "reports/gates/check/name_choice.hpp"
#include "reports/gates/check/spread_limits.hpp"
#include "support/property.hpp"
#include "support/temp_folder.hpp"

namespace tickline::test {
namespace {

using analysis::Distribution;
using analysis::RankedValue;

analysis::RowScan scan_of(const std::vector<double>& values) {
  return [&values](const analysis::VisitRowValue& visit) {
    for (const double value : values) visit(0, value);
  };
}

void expect_ranks_as_sorting_gives(const Distribution& all, const std::vector<double>& values) {
  std::vector<double> sorted = values;
  std::ranges::sort(sorted);
  std::vector<RankedValue> found;
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    found.push_back(all.at_rank(static_cast<std::int64_t>(i + 1)));
    ASSERT_NEAR(found[i].middle(), sorted[i], std::abs(sorted[i]) / 50);
  }
  std::vector<analysis::WantedRank> wanted;
  wanted.reserve(found.size());
  for (RankedValue& value : found) wanted.push_back({0, &value});
  analysis::make_exact(wanted, scan_of(values));
  for (std::size_t i = 0; i < sorted.size(); ++i) ASSERT_EQ(found[i].middle(), sorted[i]);
}

TEST(ExactRanks, OfDurationsAreThoseOfASortedList) {
  check_property(100, [](Dice& dice, int size) {
    const Nanos base_ns = dice.between(0, Nanos{1} << dice.between(0, 45));
    store::ZoneStats stats;
    std::vector<double> values;
    for (int i = 0; i <= size; ++i) {
      const Nanos duration_ns = base_ns + dice.between(0, Nanos{1} << dice.between(0, 40));
      stats.add(duration_ns, 0);
      values.push_back(static_cast<double>(duration_ns));
    }
    expect_ranks_as_sorting_gives(Distribution::of(stats), values);
  });
}

TEST(ExactRanks, OfRealsAreThoseOfASortedList) {
  check_property(100, [](Dice& dice, int size) {
    analysis::DistributionBuilder builder;
    std::vector<double> values;
    for (int i = 0; i <= size; ++i) {
      const double nudge = std::ldexp(static_cast<double>(dice.between(-9, 9)),
                                      static_cast<int>(dice.between(-60, 4)));
      values.push_back(static_cast<double>(dice.between(-2, 2)) + nudge);
      builder.add(values.back());
    }
    expect_ranks_as_sorting_gives(builder.build(), values);
  });
}

TEST(SpreadLimits, SkippingTheScanNeverChangesAnOutcome) {
  const TempFolder folder;
  store::Reader reader(write_run(folder.file("unread"), [](ScriptedRun&) {}));
  check_property(300, [&](Dice& dice, int size) {
    store::ZoneStats stats;
    std::vector<double> values;
    for (int i = 0; i <= size; ++i) {
      const Nanos duration_ns = dice.between(1000, 1100);
      stats.add(duration_ns, 0);
      values.push_back(static_cast<double>(duration_ns));
    }
    const std::int64_t percent = dice.between(1, 99);
    const reports::Limit limit{.value = static_cast<double>(dice.between(1000, 1100)),
                               .parts_per_million = percent * 10'000};
    reports::Trial trial{reader, nullptr};
    reports::SpreadLimits{.percentiles = {limit}}.hold(
        trial, {{{}, Distribution::of(stats)}}, scan_of(values),
        reports::SpreadLimits::Exactness::kNearALimit);
    const auto within =
        std::ranges::count_if(values, [&](double value) { return value <= limit.value; });
    EXPECT_EQ(trial.findings.at(0).outcome == reports::Outcome::kPass,
              100 * within >= percent * std::ssize(values));
  });
}

TEST(Wildcards, FitWhatFnmatchFits) {
  check_property(3000, [](Dice& dice, int) {
    std::string pattern;
    std::string text;
    for (auto left = dice.between(0, 6); left > 0; --left) pattern += "ab*"[dice.between(0, 2)];
    for (auto left = dice.between(0, 6); left > 0; --left) text += "ab"[dice.between(0, 1)];
    EXPECT_EQ(reports::fits_wildcard(pattern, text), fnmatch(pattern.c_str(), text.c_str(), 0) == 0)
        << pattern << " " << text;
  });
}

}  // namespace
}  // namespace tickline::test

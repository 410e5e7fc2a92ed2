// Causes are planted among decoys, many times over. Each group of a capture is one trial.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>

#include "analysis/transactions/survey.hpp"
#include "store/reader.hpp"
#include "story.hpp"
#include "support/property.hpp"

namespace tickline::test {
namespace {

using analysis::Factor;
using analysis::TransactionGroup;
using Attributes = std::map<std::string, Told::Value>;

// Gives the step its attributes, and returns the time that they add.
using Plant = std::function<Nanos(Dice& dice, Attributes& attributes)>;

// They have no effect, though some are computed from the delay.
Attributes decoys(Dice& dice, std::int64_t index, Nanos delay_ns) {
  const auto text = [&](std::int64_t values) {
    return fmt::format("v{}", dice.between(1, values));
  };
  const double delay_ms = static_cast<double>(delay_ns) / kMs;
  return {{"tier", text(3)},
          {"member", dice.one_in(2)},
          {"cart.items", dice.between(1, 9)},
          {"discount", static_cast<double>(dice.between(0, 1'000'000)) / 1e6},
          {"customer", text(40)},
          {"request.id", text(INT32_MAX)},
          {"url", "/order/" + text(INT32_MAX)},
          {"peer.port", dice.between(32'768, 60'999)},
          {"ticket", index},
          {"duration_ms", std::int64_t{std::llround(delay_ms)}},
          {"critical_path_ms", delay_ms},
          {"budget_left_ms", 1000 - delay_ms},
          {"x", delay_ms / 1000},
          {"score", 3 * delay_ms + 7},
          {"took", fmt::format("{:.1f}ms", delay_ms)},
          {"is_slow", delay_ms > 30},
          {"grade", std::string(delay_ms > 21 ? "b" : "a")},
          {"latency_bucket", fmt::format("le_{}", 10 * (delay_ns / (10 * kMs) + 1))}};
}

std::vector<TransactionGroup> trials(int count, std::int64_t size, const Plant& plant) {
  Story story(Source::kImported);
  for (int seed = 0; seed < count; ++seed) {
    Dice dice(seed);
    for (std::int64_t index = 0; index < size; ++index) {
      Told step{.name = "lookup", .id = 2, .parent = 1, .service = "shop"};
      step.end_ns = kMs + plant(dice, step.attributes);
      const Nanos delay_ns =
          step.end_ns + dice.between(10 * kMs, 20 * kMs) + dice.between(0, 10 * kMs);
      story.add_trace({{.name = std::to_string(seed),
                        .id = 1,
                        .end_ns = delay_ns,
                        .attributes = decoys(dice, index, delay_ns)},
                       step},
                      index * 100 * kMs);
    }
  }
  store::Reader reader(story.path());
  std::vector<TransactionGroup> groups = analysis::survey_transactions(reader, {}).groups;
  EXPECT_EQ(std::ssize(groups), count);
  return groups;
}

const Factor& winner(const TransactionGroup& group) {
  static const Factor none{.key = "(none)"};
  return group.factors.ranked.empty() ? none : group.factors.ranked.front();
}

Lines winners(const std::vector<TransactionGroup>& groups) {
  Lines lines;
  for (const TransactionGroup& group : groups)
    lines.push_back(winner(group).key + " " + winner(group).value);
  return lines;
}

Plant cache_miss(std::int64_t one_in, Nanos cost_ns) {
  return [=](Dice& dice, Attributes& attributes) {
    const bool misses = dice.one_in(one_in);
    attributes["cache"] = std::string(misses ? "miss" : "hit");
    return misses ? cost_ns : 0;
  };
}

TEST(Factors, AStrongCauseWinsEvenInASmallGroup) {
  EXPECT_THAT(winners(trials(40, 40, cache_miss(3, 60 * kMs))), testing::Each("cache miss"));
  EXPECT_THAT(winners(trials(20, 200, cache_miss(4, 60 * kMs))), testing::Each("cache miss"));
}

TEST(Factors, ChanceIsNoCauseAmongAHandful) {
  const Plant nothing = [](Dice& dice, Attributes& attributes) {
    attributes["color"] = fmt::format("c{}", dice.between(1, 2));
    attributes["weight"] = dice.between(0, 1000);
    return 0;
  };
  for (const std::int64_t size : {3, 5}) {
    int found = 0;
    for (const TransactionGroup& group : trials(300, size, nothing)) {
      for (const Factor& factor : group.factors.ranked) {
        if (factor.key == "color" || factor.key == "weight") ++found;
      }
    }
    EXPECT_LE(found, 4) << "of 600 attributes, in groups of " << size;
  }
}

TEST(Factors, ACauseWinsThatIsNoLargerThanTheNoise) {
  EXPECT_THAT(winners(trials(20, 400, cache_miss(2, 4 * kMs))), testing::Each("cache miss"));
}

TEST(Factors, ACauseWhoseDelaysJustMeetTheOthersIsNoRestatement) {
  const auto groups = trials(10, 1500, [](Dice& dice, Attributes& attributes) {
    const bool is_b = dice.one_in(4);
    attributes["arm"] = std::string(is_b ? "b" : "a");
    return is_b ? dice.between(14 * kMs, 50 * kMs) : 0;
  });
  // By chance the two may not overlap at all, and then a threshold would look just the same.
  EXPECT_GE(std::ranges::count(winners(groups), "arm b"), 9);
}

TEST(Factors, ARareCauseWins) {
  EXPECT_THAT(winners(trials(10, 600, cache_miss(60, 200 * kMs))), testing::Each("cache miss"));
}

TEST(Factors, AQuantityIsACauseThoughNoValueRepeats) {
  const auto groups = trials(20, 200, [](Dice& dice, Attributes& attributes) {
    const std::int64_t weight = dice.between(0, 1'000'000);
    attributes["weight"] = weight;
    return weight * 30 + dice.between(0, 2 * kMs);
  });
  EXPECT_THAT(winners(groups), testing::Each(testing::StartsWith("weight >= ")));
}

TEST(Factors, OneSlowDeviceIsFoundAmongThirty) {
  const auto groups = trials(10, 600, [](Dice& dice, Attributes& attributes) {
    const std::int64_t model = dice.between(1, 30);
    attributes["device"] = fmt::format("model {}", model);
    return model == 7 ? 50 * kMs : 0;
  });
  EXPECT_THAT(winners(groups), testing::Each("device model 7"));
}

TEST(Factors, ACauseMayBeThatAnAttributeIsThere) {
  const auto groups = trials(10, 200, [](Dice& dice, Attributes& attributes) -> Nanos {
    if (!dice.one_in(5)) return 0;
    attributes["retry"] = true;
    return dice.between(30 * kMs, 40 * kMs);
  });
  EXPECT_THAT(winners(groups), testing::Each("retry true"));
}

TEST(Factors, WithoutACauseHardlyAnyIsNamed) {
  const auto groups = trials(60, 150, cache_miss(2, 0));
  const Lines named = winners(groups);
  EXPECT_GE(std::ranges::count(named, "(none) "), 56) << testing::PrintToString(named);
  for (const TransactionGroup& group : groups) EXPECT_LT(winner(group).variance_explained, 0.15);
}

TEST(Factors, WhatIsSetAsideIsListedWithItsReason) {
  using enum analysis::SetAside::Reason;
  const auto groups = trials(1, 300, cache_miss(4, 60 * kMs));
  std::map<std::string, analysis::SetAside::Reason> reasons;
  for (const auto& one : groups.at(0).factors.set_aside) reasons[one.key] = one.reason;
  using testing::Pair;
  EXPECT_THAT(reasons,
              testing::IsSupersetOf({Pair("request.id", kIdentifier), Pair("url", kIdentifier),
                                     Pair("duration_ms", kRestatesDuration),
                                     Pair("score", kRestatesDuration),
                                     Pair("latency_bucket", kRestatesDuration)}));
}

// As OpenTelemetry has it: every span carries its service's name and version.
Lines causes_with_resources(bool tells_of_misses) {
  Story story(Source::kImported);
  Dice dice(1);
  for (int index = 0; index < 400; ++index) {
    const bool misses = dice.one_in(4);
    const bool is_new = dice.one_in(2);
    const Nanos query_ns = misses ? 60 * kMs : 0;
    std::vector<Told> steps{
        {.name = "root",
         .id = 1,
         .end_ns = query_ns + dice.between(kMs, 5 * kMs) + (is_new ? 25 * kMs : 0),
         .attributes = {{"version", std::string(is_new ? "new" : "old")},
                        {"sdk", std::string("js")}}}};
    if (tells_of_misses) steps[0].attributes["miss"] = misses;
    if (misses) {
      steps.push_back({.name = "select",
                       .id = 2,
                       .parent = 1,
                       .end_ns = query_ns,
                       .service = "db",
                       .attributes = {{"version", std::string("old")},
                                      {"sdk", std::string("js")},
                                      {"db.system", std::string("sqlite")}}});
    }
    story.add_trace(steps, index * kMs);
  }
  store::Reader reader(story.path());
  const analysis::Survey survey = analysis::survey_transactions(reader, {});
  Lines causes;
  for (const Factor& factor : survey.groups.at(0).factors.ranked)
    causes.push_back(factor.condition);
  return causes;
}

TEST(Factors, AnAttributeOfEveryStepGetsNoCreditForAnExtraStep) {
  EXPECT_THAT(causes_with_resources(true), testing::ElementsAre("miss=true", "version=new"));
  EXPECT_THAT(causes_with_resources(false),
              testing::ElementsAre("db.system=sqlite", "version=new"));
}

// The textbook's sums, over every transaction.
TEST(Factors, SharesAgreeWithTheirDefinitionsAlsoWhenSampled) {
  for (const int size : {2'000, 50'000}) {
    Story story(Source::kImported);
    Dice dice(size);
    struct Row {
      bool misses;
      double part;
      double delay;
    };
    std::vector<Row> rows;
    for (int index = 0; index < size; ++index) {
      const bool misses = dice.one_in(10);
      const Nanos part_ns = dice.between(kMs, 9 * kMs) + (misses ? 20 * kMs : 0);
      const Nanos delay_ns = part_ns + dice.between(kMs, 20 * kMs);
      story.add_trace({{"root", 1, 0, 0, delay_ns},
                       {.name = "lookup",
                        .id = 2,
                        .parent = 1,
                        .end_ns = part_ns,
                        .attributes = {{"miss", misses}}}},
                      index * kMs);
      rows.push_back({misses, static_cast<double>(part_ns), static_cast<double>(delay_ns)});
    }
    double mean = 0;
    for (const Row& row : rows) mean += row.delay / size;
    double total = 0;
    double covariance = 0;
    std::map<bool, std::pair<double, double>> levels;  // The count and the sum.
    for (const Row& row : rows) {
      total += std::pow(row.delay - mean, 2);
      covariance += row.part * (row.delay - mean);
      levels[row.misses].first += 1;
      levels[row.misses].second += row.delay - mean;
    }
    double between = 0;
    for (const auto& [level, sums] : levels) between += sums.second * sums.second / sums.first;

    store::Reader reader(story.path());
    const analysis::Survey survey = analysis::survey_transactions(reader, {});
    const TransactionGroup& group = survey.groups.at(0);
    const bool is_sampled = group.factors.sampled < rows.size();
    EXPECT_EQ(is_sampled, size == 50'000);
    EXPECT_NEAR(winner(group).variance_explained, between / total, is_sampled ? 0.02 : 0.003);
    ASSERT_EQ(group.parts.size(), 2);
    EXPECT_EQ(survey.labels[group.parts[0].label].name, "lookup");
    EXPECT_NEAR(group.parts[0].variance_share, covariance / total, 1e-9);
    EXPECT_NEAR(group.parts[1].variance_share, 1 - covariance / total, 1e-9);
  }
}

}  // namespace
}  // namespace tickline::test

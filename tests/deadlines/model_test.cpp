#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <set>

#include "analysis/train/split.hpp"
#include "fleet.hpp"
#include "model/error.hpp"
#include "support/paths.hpp"
#include "support/temp_folder.hpp"

namespace tickline::test {
namespace {

using namespace analysis::train;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

const unsigned char* bytes_of(const std::string& file) {
  return reinterpret_cast<const unsigned char*>(file.data());
}

TlModelFault check(const std::string& file) {
  return tl_model_check(bytes_of(file), file.size());
}

TlPrediction predict(const std::string& file, TlModelTree tree, const TlSituation& asked) {
  EXPECT_EQ(check(file), kTlModelSound);
  const auto model = std::make_unique<TlModel>();
  tl_model_fill(model.get(), bytes_of(file), file.size());
  return tl_model_predict(model.get(), tree, &asked);
}

double predict_ms(const std::string& file, TlModelTree tree, const TlSituation& asked) {
  return static_cast<double>(predict(file, tree, asked).ns) / kMs;
}

// The downlink is half a round trip and the size over the bandwidth. Most clients are on wifi.
Replies fleet(int count, int stall_one_in = INT32_MAX) {
  Dice dice(7);
  return replies_by(count, [&](Reply& reply) {
    const std::int64_t size_bytes = dice.between(1000, 50'000);
    const std::int64_t round_trip_ms = dice.between(20, 200);
    const bool is_3g = dice.one_in(3);
    const bool is_old = dice.one_in(2);
    reply.situation = situation(static_cast<float>(size_bytes), static_cast<float>(round_trip_ms),
                                is_old ? "old" : "new", is_3g ? "3g" : "wifi");
    reply.downlink_ns = round_trip_ms * kMs / 2 + size_bytes * (is_3g ? 8000 : 500) +
                        dice.between(-2 * kMs, 2 * kMs) +
                        (dice.one_in(stall_one_in) ? 5000 * kMs : 0);
    reply.client_ns = (is_old ? 90 : 20) * kMs + dice.between(-kMs, kMs);
  });
}

void expect_the_fleets_laws(const std::string& model) {
  EXPECT_NEAR(predict_ms(model, kTlDownlinkTree, situation(10'000, 100, "old", "3g")), 130, 1);
  EXPECT_NEAR(predict_ms(model, kTlDownlinkTree, situation(10'000, 40, "old", "wifi")), 25, 1);
  // Four times the largest response that it has seen.
  EXPECT_NEAR(predict_ms(model, kTlDownlinkTree, situation(200'000, 100, "new", "3g")), 1650, 8);
  EXPECT_NEAR(predict_ms(model, kTlClientTree, situation(10'000, 100, "old", "3g")), 90, 0.5);
  EXPECT_NEAR(predict_ms(model, kTlClientTree, situation(900'000, 9, "new", "3g")), 20, 0.5);
}

std::vector<std::string> warning_codes(const Training& training) {
  std::vector<std::string> codes;
  codes.reserve(training.warnings.size());
  for (const Warning& warning : training.warnings) codes.push_back(warning.code);
  return codes;
}

TEST(Training, FindsThePlantedLawsAndNothingElse) {
  const Training training = train(fleet(1000));
  expect_the_fleets_laws(training.model);
  EXPECT_EQ(training.downlink.leaves, 2);
  EXPECT_THAT(training.downlink.features,
              ElementsAre(testing::StrEq("response_bytes"), testing::StrEq("round_trip_ns"),
                          testing::StrEq("network")));
  EXPECT_THAT(training.client.features, ElementsAre(testing::StrEq("device")));
  EXPECT_EQ(training.downlink.trained_on, 800);
  EXPECT_EQ(training.downlink.score.held_out, 200);
  // The noise is even within 2 ms either way.
  EXPECT_NEAR(training.downlink.score.model.mean_ns, kMs, 0.2 * kMs);
  EXPECT_GT(training.downlink.score.baseline.mean_ns, 50 * kMs);
  EXPECT_NEAR(predict(training.model, kTlDownlinkTree, situation(1, 50, "old", "3g")).error_ns,
              1.8 * kMs, 0.2 * kMs);
  EXPECT_THAT(training.warnings, testing::IsEmpty());
}

TEST(Training, IsNotMovedByStalls) {
  expect_the_fleets_laws(train(fleet(1000, 25)).model);
}

// The slower networks are also the farther ones, so cuts by size and round trip explain much.
TEST(Training, LearnsTheBandwidthOfEachOfManyNetworksFromFewSamples) {
  constexpr std::int64_t kNsPerByte[] = {1600, 2000, 2700, 3600, 2300, 4400,
                                         6700, 5300, 4000, 8900, 3200, 8000};
  const auto asked = [](int network, std::int64_t size_bytes) {
    return situation(static_cast<float>(size_bytes), static_cast<float>(20 + 50 * network), "phone",
                     std::to_string(network));
  };
  const auto true_ns = [&](int network, std::int64_t size_bytes) {
    return (10 + 25 * network) * kMs + size_bytes * kNsPerByte[network];
  };
  for (int seed = 1; seed <= 10; ++seed) {
    Dice dice(seed);
    int made = 0;
    const auto law = [&](Reply& reply) {
      const int network = made++ % 12;
      const std::int64_t size_bytes = dice.between(6000, 160'000);
      reply.situation = asked(network, size_bytes);
      reply.downlink_ns = true_ns(network, size_bytes) + dice.between(-5 * kMs, 5 * kMs);
      reply.client_ns = kMs;
    };
    const std::string model = train(replies_by(12 * 20, law)).model;
    for (int network = 0; network < 12; ++network) {
      for (const std::int64_t size_bytes : {10'000, 200'000}) {
        EXPECT_NEAR(predict(model, kTlDownlinkTree, asked(network, size_bytes)).ns,
                    true_ns(network, size_bytes), 15 * kMs)
            << "seed " << seed << ", network " << network << ", " << size_bytes << " bytes";
      }
    }
  }
}

TEST(Training, FindsThresholds) {
  Dice dice(3);
  const Training training = train(replies_by(600, [&](Reply& reply) {
    const std::int64_t sent_bytes = dice.between(0, 100'000);
    reply.situation.numbers[kTlConnectionBytes] = static_cast<float>(sent_bytes);
    reply.downlink_ns = (sent_bytes < 15'000 ? 300 : 100) * kMs + dice.between(-kMs, kMs);
    reply.client_ns = 0;
  }));
  EXPECT_NEAR(predict_ms(training.model, kTlDownlinkTree, {{0, 0, 14'000}}), 300, 1);
  EXPECT_NEAR(predict_ms(training.model, kTlDownlinkTree, {{0, 0, 16'000}}), 100, 1);
}

TEST(Training, GuessesForWhatIsUnknownAndWidensTheError) {
  const std::string model = train(fleet(1000)).model;
  const TlPrediction known = predict(model, kTlDownlinkTree, situation(9000, 80, "new", "wifi"));
  const TlPrediction guess = predict(model, kTlDownlinkTree, situation(9000, 80, "new", "6g"));
  EXPECT_EQ(guess.ns, known.ns);
  EXPECT_GT(guess.error_ns, 20 * known.error_ns);
  // The median round trip stands in for an unknown one.
  EXPECT_NEAR(predict_ms(model, kTlDownlinkTree, situation(0, 0, "new", "wifi")), 55, 5);
}

TEST(Training, TakesAnUnknownNameForOneOfTheRareOnes) {
  int made = 0;
  const Training training = train(replies_by(400, [&](Reply& reply) {
    const bool is_rare = ++made % 4 == 0;
    reply.situation = situation(1, 1, is_rare ? std::to_string(made) : "common", "");
    reply.downlink_ns = 0;
    reply.client_ns = (is_rare ? 70 : 10) * kMs;
  }));
  EXPECT_NEAR(predict_ms(training.model, kTlClientTree, situation(1, 1, "unseen", "")), 70, 0.1);
  EXPECT_NEAR(predict_ms(training.model, kTlClientTree, situation(1, 1, "common", "")), 10, 0.1);
}

TEST(Training, StaysSmallWithManyNames) {
  Dice dice(5);
  const Training training = train(replies_by(10'000, [&](Reply& reply) {
    const std::int64_t device = dice.between(1, 400), network = dice.between(1, 200);
    reply.situation = situation(1, 1, std::to_string(device), std::to_string(network));
    reply.downlink_ns = network * kMs;
    reply.client_ns = (device + network) * kMs;
  }));
  EXPECT_EQ(training.downlink.leaves, 64);
  EXPECT_LT(training.downlink.score.model.p90_ns, 3 * kMs);
  EXPECT_LT(training.client.score.model.mean_ns, training.client.score.baseline.mean_ns);
}

TEST(Training, LearnsNothingFromNoiseAndSaysSo) {
  Dice dice(11);
  Replies replies = fleet(100);
  for (Reply& reply : replies.all) {
    reply.downlink_ns = dice.between(0, 100 * kMs);
    reply.client_ns = kMs;
  }
  const Training training = train(replies);
  EXPECT_THAT(training.downlink.features, testing::IsEmpty());
  EXPECT_THAT(warning_codes(training), ElementsAre("few_held_out", "no_better_than_baseline"));
}

TEST(Training, DoesNotDependOnTheOrderOfItsInput) {
  Replies reversed = fleet(200);
  std::ranges::reverse(reversed.all);
  EXPECT_EQ(train(reversed).model, train(fleet(200)).model);
}

TEST(Training, SaysWhatIsLacking) {
  EXPECT_THAT([] { train({}); }, ThrowsMessage<Error>(HasSubstr("no transactions")));
  EXPECT_THAT([] { train(fleet(29)); }, ThrowsMessage<Error>(HasSubstr("29 responses, and 30")));
  Replies loose = fleet(200);
  for (int at = 0; at < 20; ++at) loose.all[at].downlink_ns.reset();
  EXPECT_THAT(warning_codes(train(loose)), ElementsAre("loose_clocks"));
  for (Reply& reply : loose.all) reply.downlink_ns.reset();
  EXPECT_THAT([&] { train(loose); }, ThrowsMessage<Error>(HasSubstr("too loosely matched")));
}

Line fit(const std::vector<Sample>& samples) {
  Moments moments;
  for (const Sample& sample : samples) moments.add(sample);
  return moments.fit();
}

// By summing the residuals, which also holds the fit's own figure to account.
std::optional<double> squared_error_of(const std::vector<Sample>& samples, const Split& split) {
  std::vector<Sample> sides[2];
  for (const Sample& sample : samples) sides[split.goes_right(sample) ? 1 : 0].push_back(sample);
  double sum = 0;
  for (const std::vector<Sample>& side : sides) {
    if (side.size() < kLeastLeafSamples) return std::nullopt;
    const Line line = fit(side);
    for (const Sample& sample : side) sum += std::pow(line.residual_ns(sample), 2);
  }
  return sum;
}

std::vector<Split> all_splits(const std::vector<Sample>& samples, int feature) {
  std::vector<Split> splits;
  if (feature < kTlModelNumbers) {
    for (const Sample& sample : samples) {
      splits.push_back({feature, sample.situation.numbers[feature]});
    }
    return splits;
  }
  const Line line = fit(samples);
  std::map<std::uint32_t, std::pair<double, int>> residuals;
  for (const Sample& sample : samples) {
    auto& [sum_ns, count] = residuals[sample.situation.names[feature - kTlModelNumbers]];
    sum_ns += line.residual_ns(sample);
    ++count;
  }
  for (const auto& [unused, cut] : residuals) {
    Split& split = splits.emplace_back(Split{feature});
    for (const auto& [key, own] : residuals) {
      if (own.first / own.second > cut.first / cut.second) split.right_keys.push_back(key);
    }
  }
  return splits;
}

TEST(SplitSearch, FindsWhatTryingEverySplitFinds) {
  check_property(60, [](Dice& dice, int size) {
    std::vector<Sample> samples(size);
    const std::int64_t spread = dice.between(0, 60);
    for (Sample& sample : samples) {
      auto& [numbers, names] = sample.situation;
      for (float& number : numbers) number = static_cast<float>(1000 * dice.between(9, 9 + spread));
      for (std::uint32_t& name : names) name = 2 * dice.between(0, spread / 8);
      sample.time_ns = 1e9 + numbers[0] * static_cast<float>(40 * names[1]) + numbers[1] * 50 +
                       static_cast<double>(dice.between(0, kMs));
    }
    for (int feature = 0; feature < kFeatureCount; ++feature) {
      std::optional<double> least;
      for (const Split& split : all_splits(samples, feature)) {
        const std::optional<double> error = squared_error_of(samples, split);
        if (error && (!least || *error < *least)) least = error;
      }
      const std::optional<Split> best = best_split(samples, feature);
      ASSERT_EQ(best.has_value(), least.has_value()) << feature;
      if (!best || !least) continue;
      EXPECT_NEAR(best->squared_error, *least, *least * 1e-6);
      EXPECT_NEAR(squared_error_of(samples, *best).value_or(0), *least, *least * 1e-6);
    }
  });
}

TEST(ModelFile, OfVersion1KeepsItsMeaning) {
  expect_the_fleets_laws(read_file(source_path("tests/fixtures/version-1/model.tlmodel")));
}

TEST(ModelFile, IsRefusedAfterAnyCutOrChangedByte) {
  const std::string model = train(fleet(200)).model;
  for (std::size_t at = 0; at < model.size(); ++at) {
    EXPECT_EQ(check(model.substr(0, at)), at < 8 ? kTlModelForeign : kTlModelDamaged);
    std::string changed = model;
    changed[at] ^= 0x10;
    EXPECT_EQ(check(changed), at < 8    ? kTlModelForeign
                              : at < 12 ? kTlModelTooNew
                                        : kTlModelDamaged);
  }
  EXPECT_EQ(check(model + std::string(4, 0)), kTlModelDamaged);
}

// A checksum that fits proves nothing of the tree, and a slot may be overwritten under a reader.
TEST(ModelFile, GivesATimeWhateverItsWords) {
  const std::string model = train(fleet(200)).model;
  std::set<TlModelFault> faults;
  check_property(300, [&](Dice& dice, int) {
    std::string changed = model;
    const auto word =
        static_cast<std::uint32_t>(dice.between(0, dice.one_in(2) ? 60 : std::int64_t{UINT32_MAX}));
    const std::size_t summed_from = 4 * std::size_t{kTlModelRoundTripAt};
    std::memcpy(&changed[4 * dice.between(kTlModelRoundTripAt, std::ssize(model) / 4 - 1)], &word,
                4);
    const std::uint32_t checksum = hash_of(changed.substr(summed_from));
    std::memcpy(&changed[summed_from - 4], &checksum, 4);
    faults.insert(check(changed));

    const auto words = std::make_unique<TlModel>();
    tl_model_fill(words.get(), bytes_of(changed), changed.size());
    const TlSituation asked = situation(9e18F, 50, "old", "3g");
    for (const TlModelTree tree : {kTlDownlinkTree, kTlClientTree}) {
      EXPECT_GE(tl_model_predict(words.get(), tree, &asked).ns, 0);
    }
  });
  EXPECT_THAT(faults, ElementsAre(kTlModelSound, kTlModelDamaged));
}

}  // namespace
}  // namespace tickline::test

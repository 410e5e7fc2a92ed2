#include "analysis/train/training.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <numeric>

#include "analysis/train/model_file.hpp"
#include "analysis/train/quantile.hpp"
#include "model/error.hpp"

namespace tickline::analysis::train {
namespace {

constexpr std::size_t kHoldOutEvery = 5;
// More than this would hardly change 64 leaves.
constexpr std::size_t kMaxSamples = 200'000;
constexpr std::int64_t kFewHeldOut = 30;
constexpr std::array<const char*, kFeatureCount> kFeatureNames{
    "response_bytes", "round_trip_ns", "connection_bytes", "transaction", "device", "network"};

using TimeOf = std::optional<Nanos> (*)(const Reply&);

std::optional<Nanos> downlink_of(const Reply& reply) {
  return reply.downlink_ns;
}
std::optional<Nanos> client_of(const Reply& reply) {
  return reply.client_ns;
}
std::optional<Nanos> remaining_of(const Reply& reply) {
  if (!reply.downlink_ns || !reply.client_ns) return std::nullopt;
  return *reply.downlink_ns + *reply.client_ns;
}

std::size_t count_with(const std::vector<Reply>& replies, TimeOf time_of) {
  return std::ranges::count_if(replies, [&](const Reply& one) { return time_of(one).has_value(); });
}

constexpr const char* kLooseClocks =
    "the clocks of client and server are too loosely matched to tell the downlink from the uplink; "
    "let the server answer probes, and `import` both sides into one capture";

void expect_enough(const Replies& replies) {
  if (replies.transactions == 0) throw Error("there are no transactions to learn from");
  if (replies.all.size() < kLeastReplies) {
    throw Error(fmt::format(
        "too little to learn from: {} responses, and {} are needed; of {} transactions, {} did not "
        "complete and {} have no request that a recorded, instrumented server answered",
        replies.all.size(), kLeastReplies, replies.transactions, replies.not_completed,
        replies.without_serve));
  }
  if (const std::size_t count = count_with(replies.all, downlink_of); count < kLeastReplies) {
    throw Error(fmt::format("only {} of {} responses have a downlink time, and {} are needed: {}",
                            count, replies.all.size(), kLeastReplies, kLooseClocks));
  }
  if (const std::size_t count = count_with(replies.all, remaining_of); count < kLeastReplies) {
    throw Error(fmt::format(
        "only {} of {} responses are the last before an update of the screen, and {} are needed",
        count, replies.all.size(), kLeastReplies));
  }
}

struct Division {
  std::vector<Reply> learned;
  std::vector<Reply> held_out;
};

// A transaction's replies stay together. Only those with both times are counted off, so that each
// side gets some.
Division divide(const std::vector<Reply>& replies) {
  Division division;
  std::size_t counted = 0;
  for (auto first = replies.begin(); first != replies.end();) {
    const auto end = std::find_if(first, replies.end(),
                                  [&](const Reply& reply) { return reply.trace != first->trace; });
    const bool counts = std::any_of(first, end, remaining_of);
    auto& side = counts && ++counted % kHoldOutEvery == 0 ? division.held_out : division.learned;
    side.insert(side.end(), first, end);
    first = end;
  }
  return division;
}

float median_round_trip_ns(const std::vector<Reply>& replies) {
  std::vector<double> known_ns;
  for (const Reply& reply : replies) {
    const float round_trip_ns = reply.situation.numbers[kTlRoundTripNs];
    if (round_trip_ns > 0) known_ns.push_back(round_trip_ns);
  }
  return static_cast<float>(quantile(std::move(known_ns), 0.5));
}

std::vector<Sample> samples_of(const std::vector<Reply>& replies, TimeOf time_of,
                               float usual_round_trip_ns) {
  const std::size_t stride = (count_with(replies, time_of) - 1) / kMaxSamples + 1;
  std::vector<Sample> samples;
  std::size_t seen = 0;
  for (const Reply& reply : replies) {
    const std::optional<Nanos> time_ns = time_of(reply);
    if (!time_ns || seen++ % stride != 0) continue;
    samples.push_back({reply.situation, static_cast<double>(*time_ns)});
    float& round_trip_ns = samples.back().situation.numbers[kTlRoundTripNs];
    if (round_trip_ns <= 0) round_trip_ns = usual_round_trip_ns;
  }
  return samples;
}

Tree grow(const std::vector<Sample>& samples, Predictor& predictor) {
  Tree tree = grow_tree(samples);
  predictor.trained_on = std::ssize(samples);
  predictor.leaves = static_cast<std::int64_t>(tree.leaf_count());
  for (int feature = 0; feature < kFeatureCount; ++feature) {
    const auto uses_it = [&](const Node& node) {
      if (node.split) return node.split->feature == feature;
      return (feature == kTlResponseBytes && node.line.ns_per_byte > 0) ||
             (feature == kTlRoundTripNs && node.line.per_round_trip > 0);
    };
    if (std::ranges::any_of(tree.nodes, uses_it)) {
      predictor.features.push_back(kFeatureNames[feature]);
    }
  }
  return tree;
}

Errors summarize(const std::vector<double>& errors_ns) {
  const double sum_ns = std::accumulate(errors_ns.begin(), errors_ns.end(), 0.0);
  return {static_cast<Nanos>(sum_ns / std::max<double>(static_cast<double>(errors_ns.size()), 1)),
          static_cast<Nanos>(quantile(errors_ns, 0.5)),
          static_cast<Nanos>(quantile(errors_ns, 0.9))};
}

// By the runtime's own code and from the file's bytes, so it is the error that a server will see.
Score score(const Division& division, TimeOf time_of, const TlModel& model,
            std::initializer_list<TlModelTree> trees) {
  std::vector<double> learned_ns;
  for (const Reply& reply : division.learned) {
    if (const auto time_ns = time_of(reply)) learned_ns.push_back(static_cast<double>(*time_ns));
  }
  const double median_ns = quantile(std::move(learned_ns), 0.5);
  std::vector<double> errors_ns;
  std::vector<double> baseline_errors_ns;
  for (const Reply& reply : division.held_out) {
    const std::optional<Nanos> time_ns = time_of(reply);
    if (!time_ns) continue;
    Nanos predicted_ns = 0;
    for (const TlModelTree tree : trees) {
      predicted_ns += tl_model_predict(&model, tree, &reply.situation).ns;
    }
    errors_ns.push_back(std::abs(static_cast<double>(predicted_ns - *time_ns)));
    baseline_errors_ns.push_back(std::abs(median_ns - static_cast<double>(*time_ns)));
  }
  return {std::ssize(errors_ns), summarize(errors_ns), summarize(baseline_errors_ns)};
}

std::vector<Warning> warnings_of(const Replies& replies, const Score& remaining) {
  std::vector<Warning> warnings;
  const auto warn = [&](const char* code, std::int64_t count, const std::string& message) {
    if (count > 0) warnings.push_back({code, fmt::format("{} {}", count, message), count});
  };
  warn("not_completed", replies.not_completed,
       "transactions are left out because they did not complete");
  warn("no_serve", replies.without_serve,
       "transactions are left out because no recorded, instrumented server answered them");
  warn("loose_clocks",
       static_cast<std::int64_t>(replies.all.size() - count_with(replies.all, downlink_of)),
       fmt::format("responses have no downlink time: {}", kLooseClocks));
  if (remaining.held_out < kFewHeldOut) {
    warn("few_held_out", remaining.held_out,
         "held-out responses give only a rough idea of the error; record more");
  }
  if (remaining.model.mean_ns >= remaining.baseline.mean_ns) {
    warn("no_better_than_baseline", remaining.held_out,
         "held-out responses are predicted no better by the model than by a constant");
  }
  return warnings;
}

}  // namespace

Training train(Replies replies) {
  // Trace ids are random, so this also shuffles; and the order of the inputs cannot matter.
  const auto identity = [](const Reply& reply) { return std::pair(reply.trace, reply.serve); };
  std::ranges::sort(replies.all, {}, identity);
  expect_enough(replies);

  const Division division = divide(replies.all);
  const float round_trip_ns = median_round_trip_ns(division.learned);
  Training training{.transactions = replies.transactions};
  const Tree downlink =
      grow(samples_of(division.learned, downlink_of, round_trip_ns), training.downlink);
  const Tree client = grow(samples_of(division.learned, client_of, round_trip_ns), training.client);
  training.model = encode_model(downlink, client, round_trip_ns);

  const auto* bytes = reinterpret_cast<const unsigned char*>(training.model.data());
  if (tl_model_check(bytes, training.model.size()) != kTlModelSound) {
    throw Error("the times in these transactions are too large for a model");
  }
  const auto model = std::make_unique<TlModel>();
  tl_model_fill(model.get(), bytes, training.model.size());
  training.downlink.score = score(division, downlink_of, *model, {kTlDownlinkTree});
  training.client.score = score(division, client_of, *model, {kTlClientTree});
  training.remaining = score(division, remaining_of, *model, {kTlDownlinkTree, kTlClientTree});
  training.warnings = warnings_of(replies, training.remaining);
  return training;
}

}  // namespace tickline::analysis::train

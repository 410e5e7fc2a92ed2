// Times the calls of <tickline/deadlines.h>: deadline_calls COUNT
//
// The model is as large as training makes one, and each call is for another client, so that no
// branch is predicted by repetition. The figures include switching to that client's context.

#include <tickline/deadlines.h>
#include <tickline/http.h>

#include <algorithm>
#include <cstdio>
#include <random>

#include "analysis/train/training.hpp"
#include "bench/percentile.hpp"
#include "bench/workload/timing.hpp"
#include "context/text_hash.h"

namespace tickline::bench {
namespace {

constexpr int kNames = 250;
constexpr std::size_t kClients = 4096;
constexpr int kRuns = 5;

std::uint32_t hash_of(std::uint64_t name) {
  const std::string text = std::to_string(name);
  return tl_text_hash(text.data(), text.size());
}

analysis::train::Training train_large_model(std::mt19937_64& random) {
  analysis::train::Replies replies{.transactions = 20'000};
  for (std::int64_t made = 0; made < replies.transactions; ++made) {
    const auto device = static_cast<Nanos>(random() % kNames);
    const auto network = static_cast<Nanos>(random() % kNames);
    const auto size_bytes = static_cast<Nanos>(random() % 100'000);
    replies.all.push_back(
        {{1, random()},
         1,
         {{static_cast<float>(size_bytes)}, {0, hash_of(device), hash_of(network)}},
         size_bytes * network * 20,
         (device + network) * 1'000'000});
  }
  return analysis::train::train(std::move(replies));
}

// The request stays open, unless it is answered, which tells the client of the server's clock.
tl_context serve_a_client(std::mt19937_64& random, bool answers) {
  tl_process_attribute_text("device", std::to_string(random() % kNames).c_str());
  tl_process_attribute_text("network", std::to_string(random() % kNames).c_str());
  tl_step action = tl_action_begin("search");
  tl_request request;
  tl_request_begin(&request, "ask");
  tl_request_sending(&request, "server");
  tl_serve serve;
  tl_serve_begin(&serve, "answer", request.traceparent, request.tracestate, 0);
  const tl_context context = tl_current_context();
  if (answers) {
    tl_serve_end(&serve, 200, 0);
    const tl_reply reply{.status = 200, .clock_header = serve.clock_header};
    tl_request_end(&request, &reply);
  } else {
    tl_step_detach(&serve.step);
  }
  tl_step_end(&action);
  return context;
}

void run(std::int64_t count) {
  std::mt19937_64 random(1);
  const analysis::train::Training training = train_large_model(random);
  tl_load_model_bytes(training.model.data(), training.model.size());
  serve_a_client(random, true);
  std::vector<tl_context> contexts(kClients);
  std::ranges::generate(contexts, [&] { return serve_a_client(random, false); });

  double unanswered = 0;
  const auto report = [&](const char* key, auto call) {
    std::vector<double> costs_ns(kRuns);
    for (double& cost_ns : costs_ns) {
      cost_ns = mean_cost_ns(count, [&] {
        const std::uint64_t draw = random();
        tl_set_context(&contexts[draw % kClients]);
        tl_estimate estimate;
        if (call(static_cast<std::int64_t>(draw >> 47), &estimate) != TL_DEADLINE_OK) ++unanswered;
      });
    }
    std::printf("%s %f\n", key, median(costs_ns));
  };
  report("clock_ns", [](std::int64_t, tl_estimate* estimate) {
    estimate->ns = now_ns();
    return TL_DEADLINE_OK;
  });
  report("elapsed_ns",
         [](std::int64_t, tl_estimate* estimate) { return tl_time_elapsed(estimate); });
  report("remaining_ns", tl_predict_remaining);
  report("left_ns", [](std::int64_t size_bytes, tl_estimate* estimate) {
    return tl_time_left(1'200'000'000, size_bytes, estimate);
  });
  std::printf("unanswered %f\nleaves %f\n", unanswered,
              static_cast<double>(training.downlink.leaves + training.client.leaves));
}

}  // namespace
}  // namespace tickline::bench

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  tickline::bench::run(std::strtoll(argv[1], nullptr, 10));
}

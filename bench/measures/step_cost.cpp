// What the steps of transactions cost their thread.

#include "bench/measures/measures.hpp"

namespace tickline::bench {

Rows measure_step_cost(const Bench& bench, const Profiler& profiler) {
  constexpr double kTargetNs = 150;
  const std::int64_t rounds = bench.scaled(200);
  const Recording run = profiler.record("paced-steps", rounds);
  const Results& costs = run.results;
  const auto lost = static_cast<double>(capture_info(run.capture, "dropped_events"));
  Process alone({profiler.workload(), "paced-steps", std::to_string(rounds)});
  return {{"step: floor", costs.at("floor_ns"), "ns"},
          {"step: TL_STEP", costs.at("step_ns"), "ns", at_most(kTargetNs)},
          {"step: TL_STEP / floor", costs.at("ratio"), "x"},
          {"step: with an attribute", costs.at("attribute_ns"), "ns", at_most(kTargetNs)},
          {"step: hand-off and callback, 2 steps", costs.at("callback_ns"), "ns",
           at_most(2 * kTargetNs)},
          {"step: action, 3 attributes", costs.at("action_ns"), "ns", at_most(kTargetNs)},
          {"step: without a recorder", parse_results(alone.wait().out).at("step_ns"), "ns"},
          {"step: allocations", costs.at("allocations"), "", kNone},
          {"step: locks", costs.at("locks"), "", kNone},
          {"step: system calls", costs.at("system_calls"), "", kNone},
          {"step: events lost", lost, "", kNone}};
}

}  // namespace tickline::bench

// What a zone costs the thread that it measures.

#include "bench/measures/measures.hpp"

namespace tickline::bench {

Rows measure_paced(const Bench& bench, const Profiler& profiler) {
  // Three runs, because timing each zone or counting system calls would disturb the others.
  const std::int64_t rounds = bench.scaled(300);
  const Recording mean = profiler.record("paced", rounds);
  const Recording tail = profiler.record("paced-tail", rounds);
  const Recording costs = profiler.record("paced-costs", rounds);
  const double tail_ns = tail.results.at("zone_ns");
  const double floor_tail_ns = tail.results.at("floor_ns");
  return {
      {"paced: floor", mean.results.at("floor_ns"), "ns"},
      {"paced: zone", mean.results.at("zone_ns"), "ns"},
      {"paced: zone / floor", mean.results.at("ratio"), "x", at_most(1.10)},
      {"paced: zone in a group that is off", mean.results.at("off_ns"), "ns", at_most(2)},
      {"paced: p99.99 of the floor", floor_tail_ns, "ns"},
      {"paced: p99.99 of a zone", tail_ns, "ns"},
      {"paced: p99.99, zone / floor", tail_ns / floor_tail_ns, "x", at_most(3)},
      {"paced: allocations", costs.results.at("allocations"), "", kNone},
      {"paced: locks", costs.results.at("locks"), "", kNone},
      {"paced: system calls", costs.results.at("system_calls"), "", kNone},
      {"paced: page faults", costs.results.at("page_faults"), "", kNone},
      // A dropped zone is cheaper than a stored one.
      {"paced: zones lost", mean.lost_zones() + tail.lost_zones() + costs.lost_zones(), "", kNone}};
}

Rows measure_unrecorded(const Bench& bench, const Profiler& profiler) {
  Process run({profiler.workload(), "unrecorded", std::to_string(bench.scaled(301))});
  return {{"unrecorded: zone", parse_results(run.wait().out).at("zone_ns"), "ns", at_most(2)}};
}

}  // namespace tickline::bench

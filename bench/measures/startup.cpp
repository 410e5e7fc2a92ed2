// How much longer a process with one zone lives than the same program without instrumentation.

#include "bench/measures/measures.hpp"

namespace tickline::bench {

Rows measure_startup(const Bench& bench, const Profiler& profiler) {
  const std::string plain = program("workload_plain");
  const Command launches{plain, "launches", std::to_string(bench.scaled(101)), profiler.workload(),
                         plain};
  const Results alone = parse_results(Process(launches).wait().out);
  Rows rows{{"startup: with no recorder", alone.at("extra_ns") / kMillisecond, "ms", at_most(2)}};
  if (profiler.follows_children()) {
    const Recording recorded = profiler.record_command(launches, {});
    rows.push_back(
        {"startup: recorded", recorded.results.at("extra_ns") / kMillisecond, "ms", at_most(2)});
    rows.push_back({"startup: processes lost", recorded.lost_zones(), "", kNone});
  }
  return rows;
}

}  // namespace tickline::bench

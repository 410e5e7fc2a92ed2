#pragma once

// Short bursts of events, with rests in which the recorder catches up.

#include <thread>

#include "bench/percentile.hpp"
#include "bench/workload/hidden_costs.hpp"
#include "bench/workload/timing.hpp"
#include "bench/workload/workloads.hpp"

namespace tickline::bench {

inline void rest() {
  std::this_thread::sleep_for(std::chrono::milliseconds(5));
}

// Bursts of the event alternate with bursts of the floor.
template <typename Event>
void report_paced_cost(const char* key, std::int64_t rounds, std::size_t burst, Event event) {
  Floor floor;
  std::vector<double> floor_ns;
  std::vector<double> event_ns;
  std::vector<double> ratios;
  for (std::int64_t round = 0; round < rounds; ++round) {
    rest();
    floor_ns.push_back(mean_cost_ns(static_cast<std::int64_t>(burst), floor.zone()));
    rest();
    event_ns.push_back(mean_cost_ns(static_cast<std::int64_t>(burst), event));
    ratios.push_back(event_ns.back() / floor_ns.back());
  }
  report("floor_ns", median(floor_ns));
  report(key, median(event_ns));
  report("ratio", median(ratios));
}

inline void report_hidden_costs(std::int64_t rounds, void (*burst)()) {
  start_counting_hidden_costs();
  HiddenCosts costs;
  for (std::int64_t round = 0; round < rounds; ++round) {
    rest();
    add_hidden_costs(costs, burst);
  }
  report("allocations", static_cast<double>(costs.allocations));
  report("locks", static_cast<double>(costs.locks));
  report("system_calls", static_cast<double>(costs.system_calls));
  report("page_faults", static_cast<double>(costs.page_faults));
}

}  // namespace tickline::bench

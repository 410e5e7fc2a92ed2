// Workloads of zones and cycles with nothing inside.

#include <span>
#include <thread>

#include "bench/percentile.hpp"
#include "bench/workload/hidden_costs.hpp"
#include "bench/workload/instrumentation.hpp"
#include "bench/workload/timing.hpp"
#include "bench/workload/workloads.hpp"

namespace tickline::bench {
namespace {

constexpr std::size_t kBurstZones = 20'000;
constexpr std::size_t kBurstCycles = 5'000;  // About as many bytes.
constexpr std::int64_t kRoundZones = 1'000'000;

constexpr auto kEmptyZone = []() __attribute__((always_inline)) {
  BENCH_ZONE("empty");
  opaque_nothing();
};

constexpr auto kZoneThatIsOff = []() __attribute__((always_inline)) {
  BENCH_ZONE_OFF("off");
  opaque_nothing();
};

constexpr auto kWakeUp = []() __attribute__((always_inline)) {
  BENCH_CYCLE();
  opaque_nothing();
};

void rest() {
  std::this_thread::sleep_for(std::chrono::milliseconds(5));
}

// The first use of a site may take longer, and is not what a paced run measures.
void prepare_paced_run() {
  expect_recorder();
  mean_cost_ns(1, kEmptyZone);
}

// Each cost includes one more read of the counter.
template <typename Zone>
[[gnu::noinline]] void time_each(std::span<std::uint64_t> costs_ticks, Zone zone) {
  std::uint64_t before = read_counter();
  for (std::uint64_t& cost : costs_ticks) {
    zone();
    const std::uint64_t after = read_counter();
    cost = after - before;
    before = after;
  }
}

template <typename Zone>
double median_cost_ns(std::int64_t rounds, Zone zone) {
  std::vector<double> costs_ns(rounds);
  for (double& cost_ns : costs_ns) cost_ns = mean_cost_ns(kRoundZones, zone);
  return median(costs_ns);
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

void report_hidden_costs(std::int64_t rounds, void (*burst)()) {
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

}  // namespace

void run_floor(const WorkloadArguments& arguments) {
  Floor floor;
  report("floor_ns", median_cost_ns(arguments.count, floor.zone()));
}

void run_unrecorded(const WorkloadArguments& arguments) {
  report("zone_ns", median_cost_ns(arguments.count, kEmptyZone));
}

void run_paced(const WorkloadArguments& arguments) {
  prepare_paced_run();
  report_paced_cost("zone_ns", arguments.count, kBurstZones, kEmptyZone);
  report("off_ns", median_cost_ns(arguments.count, kZoneThatIsOff));
  report("zones", static_cast<double>(1 + arguments.count * kBurstZones));
}

void run_paced_tail(const WorkloadArguments& arguments) {
  prepare_paced_run();
  Floor floor;
  std::vector<std::uint64_t> floor_ticks(arguments.count * kBurstZones);
  std::vector<std::uint64_t> zone_ticks(floor_ticks.size());
  const std::int64_t start_ns = now_ns();
  const std::uint64_t start_ticks = read_counter();
  for (std::size_t first = 0; first < zone_ticks.size(); first += kBurstZones) {
    rest();
    time_each(std::span(floor_ticks).subspan(first, kBurstZones), floor.zone());
    rest();
    time_each(std::span(zone_ticks).subspan(first, kBurstZones), kEmptyZone);
  }
  const double tick_ns =
      static_cast<double>(now_ns() - start_ns) / static_cast<double>(read_counter() - start_ticks);
  report("floor_ns", static_cast<double>(percentile(floor_ticks, 0.9999)) * tick_ns);
  report("zone_ns", static_cast<double>(percentile(zone_ticks, 0.9999)) * tick_ns);
  report("zones", static_cast<double>(1 + zone_ticks.size()));
}

void run_paced_costs(const WorkloadArguments& arguments) {
  prepare_paced_run();
  report_hidden_costs(arguments.count, [] { mean_cost_ns(kBurstZones, kEmptyZone); });
  report("zones", static_cast<double>(1 + arguments.count * kBurstZones));
}

void run_paced_cycles(const WorkloadArguments& arguments) {
  expect_recorder();
  mean_cost_ns(1, kWakeUp);
  report_paced_cost("wake_ns", arguments.count, kBurstCycles, kWakeUp);
  report_hidden_costs(arguments.count, [] { mean_cost_ns(kBurstCycles, kWakeUp); });
}

void run_empty_zones(const WorkloadArguments& arguments) {
  expect_recorder();
  report("zone_ns", mean_cost_ns(arguments.count, kEmptyZone));
  report("zones", static_cast<double>(arguments.count));
}

void run_short_life(const WorkloadArguments& arguments) {
  mean_cost_ns(arguments.count, kEmptyZone);
}

}  // namespace tickline::bench

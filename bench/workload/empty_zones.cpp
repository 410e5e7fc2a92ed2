// Workloads of zones and cycles with nothing inside.

#include <span>

#include "bench/percentile.hpp"
#include "bench/workload/instrumentation.hpp"
#include "bench/workload/paced.hpp"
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

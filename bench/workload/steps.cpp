// The steps of transactions, with nothing inside. Tracy has none.

#include "bench/workload/instrumentation.hpp"
#include "bench/workload/paced.hpp"

#ifndef TRACY_ENABLE
#include <tickline/transactions.hpp>
#endif

namespace tickline::bench {

#ifdef TRACY_ENABLE

void run_paced_steps(const WorkloadArguments& /*arguments*/) {}

#else

namespace {

constexpr std::int64_t kBurst = 1000;

constexpr auto kStep = [] {
  TL_STEP("step");
  opaque_nothing();
};
constexpr auto kCallback = [] { tickline::wrap("callback", opaque_nothing)(); };
constexpr auto kAction = [] {
  TL_ACTION("action");
  opaque_nothing();
};
constexpr auto kAttribute = [] {
  TL_STEP("step");
  tickline::attribute("rows", 7);
};

template <typename Event>
void report_median_cost(const char* key, std::int64_t rounds, Event event) {
  std::vector<double> costs_ns(rounds);
  for (double& cost_ns : costs_ns) {
    rest();
    TL_ACTION("burst");
    cost_ns = mean_cost_ns(kBurst, event);
  }
  report(key, median(costs_ns));
}

}  // namespace

void run_paced_steps(const WorkloadArguments& arguments) {
  TL_THREAD("main");
  tickline::process_attribute("device", "Pixel 8");
  tickline::process_attribute("network", "lte");
  tickline::process_attribute("release", "4.2.0");
  report_median_cost("callback_ns", arguments.count, kCallback);
  report_median_cost("action_ns", arguments.count, kAction);
  report_median_cost("attribute_ns", arguments.count, kAttribute);
  TL_ACTION("steps");
  report_paced_cost("step_ns", arguments.count, kBurst, kStep);
  report_hidden_costs(arguments.count, [] {
    mean_cost_ns(kBurst / 4, [] { kStep(), kCallback(), kAction(), kAttribute(); });
  });
}

#endif

}  // namespace tickline::bench

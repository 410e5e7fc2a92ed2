#include <iterator>

#include "bench/game_tree.hpp"
#include "bench/workload/instrumentation.hpp"
#include "bench/workload/timing.hpp"
#include "bench/workload/workloads.hpp"

namespace tickline::bench {
namespace {

struct Run {
  GameTree tree;
  std::int64_t zones = 0;
};

void run_body(Run& run, int site);

// Each site is a use of the macro with a literal name of its own, as in a real program.
#define SITE(digits)            \
  [](Run& run, int site) {      \
    BENCH_ZONE("site " digits); \
    run_body(run, site);        \
  }
#define TEN(MAKE, digits)                                                                   \
  MAKE(digits "0"), MAKE(digits "1"), MAKE(digits "2"), MAKE(digits "3"), MAKE(digits "4"), \
      MAKE(digits "5"), MAKE(digits "6"), MAKE(digits "7"), MAKE(digits "8"), MAKE(digits "9")
#define HUNDRED_SITES(digit)                                                                  \
  TEN(SITE, digit "0"), TEN(SITE, digit "1"), TEN(SITE, digit "2"), TEN(SITE, digit "3"),     \
      TEN(SITE, digit "4"), TEN(SITE, digit "5"), TEN(SITE, digit "6"), TEN(SITE, digit "7"), \
      TEN(SITE, digit "8"), TEN(SITE, digit "9")

void (*const kSites[])(Run&, int) = {HUNDRED_SITES("0"), HUNDRED_SITES("1")};
static_assert(std::size(kSites) == GameTree::kSites);

[[gnu::noinline]] void run_body(Run& run, int site) {
  ++run.zones;
  const auto call = [&](int child) { kSites[child](run, child); };
  run.tree.run_body(site, call, spin);
}

}  // namespace

void run_game(const WorkloadArguments& arguments) {
  expect_recorder();
  Run run;
  int passes = 0;
  for (; run.zones < arguments.count; ++passes) {
    kSites[0](run, 0);
    BENCH_FRAME();
  }
  report("zones", static_cast<double>(run.zones));
  report("passes", passes);
}

}  // namespace tickline::bench

// What tracking costs the photo example. docs/deadlines.md defines the figures.

#include <fmt/format.h>

#include "bench/harness/photo_session.hpp"
#include "bench/measures/measures.hpp"

namespace tickline::bench {
namespace {

constexpr double kKilobyte = 1e3;

double percent(double added, double whole) {
  return 100 * added / whole;
}

// Of all the processes of one program.
struct Cost {
  PhotoUse tracked;
  PhotoUse plain;
  double processes = 1;
  std::optional<Target> cpu_target;
  std::optional<Target> memory_target;
};

void add_cost_rows(Rows& rows, const char* name, const Cost& cost, const PhotoLogs& plain) {
  const double added_ns = cost.tracked.other_cpu_ns() - cost.plain.other_cpu_ns();
  const double added_bytes = cost.tracked.peak_bytes - cost.plain.peak_bytes;
  const std::string title = fmt::format("tracking: {}, ", name);
  rows.insert(
      rows.end(),
      {{title + "CPU a search, untracked", cost.plain.cpu_ns / plain.searches() / 1e3, "us"},
       {title + "CPU a search, added", added_ns / plain.searches() / 1e3, "us"},
       {title + "CPU added / its own", percent(added_ns, cost.plain.cpu_ns), "%"},
       {title + "CPU added / one core", percent(added_ns, cost.plain.wall_ns), "%",
        cost.cpu_target},
       {title + "memory, untracked", cost.plain.peak_bytes / cost.processes / kMegabyte, "MB"},
       {title + "memory, added", added_bytes / cost.processes / kKilobyte, "kB"},
       {title + "memory added / its own", percent(added_bytes, cost.plain.peak_bytes), "%",
        cost.memory_target}});
}

void add_network_rows(Rows& rows, const PhotoLogs& tracked, const PhotoLogs& plain) {
  const double searches = plain.searches();
  const double added_bytes = tracked.network_bytes - plain.network_bytes;
  const auto share = [&](double upload_bytes) {
    return percent(added_bytes + upload_bytes, plain.network_bytes);
  };
  rows.insert(
      rows.end(),
      {{"tracking: bytes a search, untracked", plain.network_bytes / searches, "B"},
       {"tracking: bytes a search, headers and probes", added_bytes / searches, "B"},
       {"tracking: bytes a search, spool by gzip", tracked.upload_bytes / searches, "B"},
       {"tracking: network added, headers and probes", share(0), "%"},
       {"tracking: network added, with spool by gzip", share(tracked.upload_bytes), "%",
        at_most(4)},
       {"tracking: network added, with raw spool", share(tracked.client_spool_bytes), "%"}});
}

}  // namespace

// Both builds make the same searches at the same time, so the machine treats them alike.
Rows measure_tracking_overhead(const Bench& bench, const Profiler& /*profiler*/) {
  Command options{"--searches", std::to_string(bench.scaled(24)), "--pause-ms", "500"};
  PhotoSession tracked_session(bench, "tracked", options);
  options.insert(options.end(), {"--build", "plain", "--record", "no"});
  const PhotoLogs plain = PhotoSession(bench, "plain", options).finish();
  const PhotoLogs tracked = tracked_session.finish();

  Rows rows;
  add_cost_rows(rows, "app",
                {tracked.client_use, plain.client_use, plain.clients, at_most(0.1), at_most(2)},
                plain);
  add_network_rows(rows, tracked, plain);
  add_cost_rows(rows, "service", {tracked.service_use, plain.service_use}, plain);
  return rows;
}

}  // namespace tickline::bench

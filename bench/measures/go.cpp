// From a Go execution trace in the page cache to its first MMU curve, here and in Go's own tool.

#include <fmt/format.h>
#include <httplib.h>

#include "bench/measures/measures.hpp"
#include "bench/percentile.hpp"
#include "model/error.hpp"

namespace tickline::bench {
namespace {

constexpr int kRuns = 3;
constexpr double kSecond = 1e9;
constexpr std::string_view kLoopback = "http://127.0.0.1:";

// Returns the first line that it prints. It may download nothing.
std::string run_go(Command arguments) {
  arguments.insert(arguments.begin(), TICKLINE_GO);
  const std::string out = Process(arguments, {"GOTOOLCHAIN=local", "GOPROXY=off"}).wait().out;
  return out.substr(0, out.find('\n'));
}

Usage first_curve_of_go(const std::string& trace) {
  // Go builds its tool at the first use, which is not to be timed.
  const std::string tool = run_go({"tool", "-n", "trace"});
  const auto start = std::chrono::steady_clock::now();
  Process server({tool, "-http=127.0.0.1:0", trace}, {"BROWSER=true"});
  httplib::Client client("127.0.0.1", std::stoi(server.logged_after(kLoopback)));
  client.set_read_timeout(std::chrono::minutes(30));
  const httplib::Result reply = client.Get("/mmu?mode=plot&flags=stw%7Cbackground%7Cassist");
  const std::chrono::duration<double, std::nano> wall = std::chrono::steady_clock::now() - start;
  if (!reply) throw Error("go tool trace: " + httplib::to_string(reply.error()));
  if (reply->body.find("\"curve\"") == std::string::npos) {
    throw Error("go tool trace gave no curve: " + reply->body);
  }
  return {.wall_ns = wall.count(), .peak_bytes = server.peak_bytes_so_far()};
}

}  // namespace

Rows measure_go(const Bench& bench, const Profiler& /*profiler*/) {
  if (*TICKLINE_GO == '\0') {
    fmt::print(stderr, "Go traces are not measured; `make bench GO=PREFIX` names a Go for that\n");
    return {};
  }
  const std::string trace = bench.file("orders.trace");
  const std::int64_t tasks =
      std::stoll(run_go({"run", TICKLINE_GO_WORKLOAD, trace, std::to_string(bench.scaled(100e6))}));
  const double size_mb = static_cast<double>(std::filesystem::file_size(trace)) / kMegabyte;

  std::vector<double> times_ns(kRuns);
  double peak_bytes = 0;
  for (double& time_ns : times_ns) {
    const Usage usage = Process({program("tickline"), "mmu", trace, "--json"}).wait();
    time_ns = usage.wall_ns;
    peak_bytes = std::max(peak_bytes, usage.peak_bytes);
  }
  const std::int64_t miscounted = std::abs(capture_info(trace, "spans") - tasks);
  const Usage go = first_curve_of_go(trace);
  std::filesystem::remove(trace);
  return {{fmt::format("go: {:.0f} MB trace to its first curve", size_mb),
           median(times_ns) / kSecond, "s"},
          {"go: the same in go tool trace", go.wall_ns / kSecond, "s"},
          {"go: times as fast as go tool trace", go.wall_ns / median(times_ns), "x", at_least(15)},
          {"go: memory", peak_bytes / kMegabyte, "MB", at_most(512)},
          {"go: memory of go tool trace", go.peak_bytes / kMegabyte, "MB"},
          {"go: tasks miscounted", static_cast<double>(miscounted), "", kNone}};
}

}  // namespace tickline::bench

// `tickline transactions` on a capture of a million transactions of 12 steps, with a planted cause.

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "bench/harness/shop_capture.hpp"
#include "bench/measures/measures.hpp"
#include "bench/percentile.hpp"

namespace tickline::bench {
namespace {

using nlohmann::json;

constexpr int kRuns = 3;

}  // namespace

Rows measure_transactions(const Bench& bench, const Profiler& /*profiler*/) {
  const std::int64_t count = bench.scaled(1e6);
  const std::string capture = bench.file("shop.tickline");
  Process("writing " + capture, [&] { write_shop_capture(capture, count); }).wait();

  double peak_bytes = 0;
  json answer;
  const auto seconds_of = [&](const char* command, const Command& options) {
    Command words{program("tickline"), command, capture, "--json"};
    words.insert(words.end(), options.begin(), options.end());
    std::vector<double> seconds(kRuns);
    for (double& run_seconds : seconds) {
      const Usage usage = Process(words).wait();
      run_seconds = usage.wall_ns / 1e9;
      peak_bytes = std::max(peak_bytes, usage.peak_bytes);
      answer = json::parse(usage.out);
    }
    return median(seconds);
  };
  Rows rows{
      {fmt::format("transactions: {} of 12 steps", format_millions(static_cast<double>(count))),
       seconds_of("transactions", {}), "s", at_most(10)}};
  double miscounted = -static_cast<double>(count);
  double wrong_causes = 0;
  for (const json& group : answer.at("groups")) {
    miscounted += group.at("measured").get<double>();
    const json& factors = group.at("factors");
    if (factors.empty() || factors[0].at("where") != "cache=miss") ++wrong_causes;
  }
  const std::string trace = answer.at("groups").at(0).at("shapes").at(0).at("trace_id");
  rows.push_back(
      {"transactions: one waterfall", seconds_of("transactions", {"--trace", trace}) * 1000, "ms"});
  rows.push_back({"transactions: memory", peak_bytes / kMegabyte, "MB", at_most(1000)});
  rows.push_back({"transactions: miscounted", std::abs(miscounted), "", kNone});
  rows.push_back({"transactions: groups with a wrong cause", wrong_causes, "", kNone});
  std::filesystem::remove(capture);
  return rows;
}

}  // namespace tickline::bench

// `tickline sql` over a large capture, as a whole process, with the file in the page cache.

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "bench/harness/game_capture.hpp"
#include "bench/measures/measures.hpp"

namespace tickline::bench {
namespace {

constexpr std::int64_t kRangesPerCapture = 10'000;

}  // namespace

Rows measure_sql(const Bench& bench, const Profiler& /*profiler*/) {
  const std::string capture = bench.file("sql.tickline");
  Process writer("writing " + capture,
                 [&] { fmt::print("{}", write_game_capture(capture, bench.scaled(100e6))); });
  const double zones = std::stod(writer.wait().out);
  const auto add_up = [&](const std::string& condition) {
    const std::string query =
        "SELECT count(*) AS zones, sum(duration_ns), sum(length(name)) FROM zones WHERE " +
        condition;
    return Process({program("tickline"), "sql", "--json", capture, query}).wait();
  };

  const Usage scan = add_up("true");
  const double counted = nlohmann::json::parse(scan.out).at(0).at("zones");
  const std::int64_t duration_ns = capture_info(capture, "duration_ns");
  const Usage range = add_up(fmt::format("start_ns BETWEEN {0} AND {0} + {1}", duration_ns / 2,
                                         duration_ns / kRangesPerCapture));
  std::filesystem::remove(capture);

  const std::string title = fmt::format("sql: {} zones, ", format_millions(zones));
  return {{title + "scan", zones / scan.wall_ns * 1e3, "M rows/s", at_least(5)},
          {title + "scan, by CPU time", zones / scan.own_cpu_ns * 1e3, "M rows/s"},
          {title + "scan's memory", scan.peak_bytes / kMegabyte, "MB"},
          {title + "0.01% by time", range.wall_ns / kMillisecond, "ms"},
          {"sql: zones miscounted", counted - zones, "", kNone}};
}

}  // namespace tickline::bench

// `tickline stats` over a large capture, as a whole process, with the file in the page cache.

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <random>

#include "bench/harness/game_capture.hpp"
#include "bench/measures/measures.hpp"
#include "bench/percentile.hpp"

namespace tickline::bench {
namespace {

constexpr int kRandomRanges = 12;
constexpr int kRunsPerRange = 3;

// The whole capture comes first. The others halve in length, and start anywhere.
std::vector<Command> ranges_within(std::int64_t duration_ns) {
  std::vector<Command> ranges{{}};
  std::mt19937_64 random(1);
  for (std::int64_t longest_ns = duration_ns; ranges.size() <= kRandomRanges; longest_ns /= 2) {
    const std::uint64_t length_ns = longest_ns - random() % (longest_ns / 2 + 1);
    const std::uint64_t from_ns = random() % (duration_ns - length_ns + 1);
    ranges.push_back(
        {"--from", std::to_string(from_ns), "--to", std::to_string(from_ns + length_ns)});
  }
  return ranges;
}

double counted_zones(const std::string& stats_json) {
  const auto stats = nlohmann::json::parse(stats_json);
  double zones = 0;
  for (const auto& row : stats.at("zones")) zones += row.at("count").get<double>();
  return zones;
}

void add_rows(Rows& rows, const char* kind, const std::string& capture, double zones) {
  double worst_ns = 0;
  double worst_bytes = 0;
  double miscounted = 0;
  for (const Command& range : ranges_within(capture_info(capture, "duration_ns"))) {
    Command command{program("tickline"), "stats", "--json", capture};
    command.insert(command.end(), range.begin(), range.end());
    std::vector<double> walls_ns(kRunsPerRange);
    for (double& wall_ns : walls_ns) {
      const Usage usage = Process(command).wait();
      wall_ns = usage.wall_ns;
      worst_bytes = std::max(worst_bytes, usage.peak_bytes);
      if (range.empty()) miscounted = counted_zones(usage.out) - zones;
    }
    worst_ns = std::max(worst_ns, median(walls_ns));
  }
  const std::string title = fmt::format("stats: {} {} zones, ", format_millions(zones), kind);
  rows.push_back({title + "worst range", worst_ns / kMillisecond, "ms", at_most(200)});
  rows.push_back({title + "memory", worst_bytes / kMegabyte, "MB", at_most(100)});
  rows.push_back({title + "miscounted", miscounted, "", kNone});
}

}  // namespace

Rows measure_stats(const Bench& bench, const Profiler& profiler) {
  const std::int64_t zones = bench.scaled(100e6);
  Rows rows;

  const std::string game = bench.file("game.tickline");
  Process writer("writing " + game, [&] { fmt::print("{}", write_game_capture(game, zones)); });
  add_rows(rows, "game", game, std::stod(writer.wait().out));
  std::filesystem::remove(game);

  const Recording empty = profiler.record("empty", zones, {.lossless = true});
  add_rows(rows, "empty", empty.capture, empty.results.at("zones"));
  return rows;
}

}  // namespace tickline::bench

// What recording costs in time, CPU, disk and memory.

#include <fmt/format.h>

#include <cmath>

#include "bench/measures/measures.hpp"
#include "bench/percentile.hpp"

namespace tickline::bench {
namespace {

constexpr int kRuns = 3;

struct Run {
  Recording recording;
  double floor_ns = 0;  // The mean of just before and just after.

  double per_zone(double amount) const { return amount / recording.results.at("zones"); }
};

std::vector<Run> record_beside_floor(const Bench& bench, const Profiler& profiler,
                                     const std::string& workload, std::int64_t zones) {
  std::vector<Run> runs(kRuns);
  double before_ns = measure_floor_ns(bench);
  for (Run& run : runs) {
    run.recording = profiler.record(workload, zones, {.lossless = true});
    const double after_ns = measure_floor_ns(bench);
    run.floor_ns = (std::exchange(before_ns, after_ns) + after_ns) / 2;
  }
  return runs;
}

template <typename Figure>
double median_of(const std::vector<Run>& runs, Figure figure) {
  std::vector<double> figures;
  figures.reserve(runs.size());
  for (const Run& run : runs) figures.push_back(std::invoke(figure, run));
  return median(figures);
}

double miscounted_zones(const std::vector<Run>& runs) {
  double zones = 0;
  for (const Run& run : runs) zones += std::abs(run.recording.lost_zones());
  return zones;
}

}  // namespace

Rows measure_lossless(const Bench& bench, const Profiler& profiler) {
  const std::int64_t zones = bench.scaled(100e6);
  const std::vector<Run> runs = record_beside_floor(bench, profiler, "empty", zones);
  const auto wall_ns = [](const Run& run) { return run.per_zone(run.recording.wall_ns); };
  const auto ratio = [&](const Run& run) { return wall_ns(run) / run.floor_ns; };
  return {{"lossless: floor", median_of(runs, &Run::floor_ns), "ns"},
          {fmt::format("lossless: wall per zone, {}", format_millions(static_cast<double>(zones))),
           median_of(runs, wall_ns), "ns"},
          {"lossless: wall / floor", median_of(runs, ratio), "x", at_most(1.5)},
          {"lossless: zones miscounted", miscounted_zones(runs), "", kNone}};
}

Rows measure_game(const Bench& bench, const Profiler& profiler) {
  const std::vector<Run> runs = record_beside_floor(bench, profiler, "game", bench.scaled(10e6));
  const auto cpu_ns = [](const Run& run) { return run.per_zone(run.recording.recorder_cpu_ns); };
  const auto ratio = [&](const Run& run) { return cpu_ns(run) / run.floor_ns; };
  // This also catches work that a profiler does on other threads of the program.
  const auto outside_ns = [](const Run& run) {
    return run.per_zone(run.recording.all_cpu_ns - run.recording.results.at("thread_cpu_ns"));
  };
  const Run& last = runs.back();
  const auto file_bytes = static_cast<double>(std::filesystem::file_size(last.recording.capture));
  return {{"game: zones in a pass", 1 / last.per_zone(last.recording.results.at("passes")), ""},
          {"game: floor", median_of(runs, &Run::floor_ns), "ns"},
          {"game: recorder CPU per zone", median_of(runs, cpu_ns), "ns"},
          {"game: recorder CPU / floor", median_of(runs, ratio), "x", at_most(4)},
          {"game: all CPU outside its thread", median_of(runs, outside_ns), "ns"},
          {"game: file per zone", last.per_zone(file_bytes), "B", at_most(2.5)},
          {"game: zones miscounted", miscounted_zones(runs), "", kNone}};
}

Rows measure_memory(const Bench& bench, const Profiler& profiler) {
  constexpr double kSameWithin = 1.1;
  Rows rows;
  for (const char* workload : {"game", "empty"}) {
    const auto add_peak = [&](std::int64_t zones) {
      const Recording recording =
          profiler.record(workload, zones, {.lossless = true, .watch_memory = true});
      rows.push_back({fmt::format("memory: recorder, {} {} zones",
                                  format_millions(static_cast<double>(zones)), workload),
                      recording.recorder_peak_bytes / kMegabyte, "MB", at_most(256)});
      return recording.recorder_peak_bytes;
    };
    const double short_bytes = add_peak(bench.scaled(10e6));
    const double long_bytes = add_peak(bench.scaled(100e6));
    rows.push_back({fmt::format("memory: long / short run, {} zones", workload),
                    long_bytes / short_bytes, "x", at_most(kSameWithin)});
  }
  return rows;
}

}  // namespace tickline::bench

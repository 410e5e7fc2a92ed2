// Whether the flight recorder's memory and disk stay flat.

#include <fmt/format.h>

#include <algorithm>

#include "bench/measures/measures.hpp"

namespace tickline::bench {
namespace {

namespace fs = std::filesystem;

constexpr int kFiles = 5;
constexpr double kSameWithin = 1.1;

// A file that is being written is not among them.
std::size_t count_captures(const fs::path& folder, double& bytes) {
  std::size_t count = 0;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    std::error_code gone;
    const auto size_bytes = entry.file_size(gone);
    if (gone || entry.path().extension() != ".tickline") continue;
    bytes += static_cast<double>(size_bytes);
    ++count;
  }
  return count;
}

Command recorder(const fs::path& folder, const Command& rest) {
  fs::create_directory(folder);
  Command command{program("tickline"),      "record",       "-o",
                  folder / "soak.tickline", "--keep-files", std::to_string(kFiles)};
  command.insert(command.end(), rest.begin(), rest.end());
  return command;
}

Rows soak_game(const Bench& bench) {
  const fs::path folder = bench.file("soak");
  const std::int64_t length_ms = bench.scaled(60'000);
  const auto part = [&](int parts) {
    return fmt::format("{}ms", std::max<std::int64_t>(length_ms / parts, 10));
  };
  Process process(recorder(folder, {"--keep", part(12), "--keep-after", part(120), "--",
                                    program("soak_game"), std::to_string(length_ms)}));
  process.logged_after("halfway");
  const double half_memory_bytes = process.peak_bytes_so_far();
  double half_disk_bytes = 0;
  count_captures(folder, half_disk_bytes);
  const Usage usage = process.wait(PeakOf::kProcess);
  double disk_bytes = 0;
  const auto files = static_cast<double>(count_captures(folder, disk_bytes));
  fs::remove_all(folder);
  return {{"soak: recorder memory, halfway", half_memory_bytes / kMegabyte, "MB"},
          {"soak: recorder memory, end / halfway", usage.peak_bytes / half_memory_bytes, "x",
           at_most(kSameWithin)},
          {"soak: disk, halfway", half_disk_bytes / kMegabyte, "MB"},
          {"soak: disk, end / halfway", disk_bytes / std::max(half_disk_bytes, 1.0), "x",
           at_most(kSameWithin)},
          {"soak: files over the cap", std::max(files - kFiles, 0.0), "", kNone},
          {"soak: recorder CPU", 100 * usage.own_cpu_ns / usage.wall_ns, "%"}};
}

// Zones as fast as a thread can make them, against a cap of 32 MiB. The program's buffer is small,
// since as much of it as happens to fill counts as the recorder's too.
Usage flood(const Bench& bench, std::int64_t zones) {
  const fs::path folder = bench.file("flood");
  Usage usage = Process(recorder(folder, {"--keep", "10s", "--keep-size", "32MiB", "--lossless",
                                          "--buffer", "4MiB", "--", program("workload_tickline"),
                                          "empty", std::to_string(zones)}))
                    .wait(PeakOf::kProcess);
  fs::remove_all(folder);
  return usage;
}

}  // namespace

Rows measure_soak(const Bench& bench, const Profiler& /*profiler*/) {
  Rows rows = soak_game(bench);
  const std::int64_t zones = bench.scaled(200e6);
  const Usage brief = flood(bench, bench.scaled(20e6));
  const Usage lasting = flood(bench, zones);
  rows.push_back({"soak: flood, recorder memory", lasting.peak_bytes / kMegabyte, "MB"});
  rows.push_back({"soak: flood, memory of long / short run", lasting.peak_bytes / brief.peak_bytes,
                  "x", at_most(kSameWithin)});
  rows.push_back({"soak: flood, recorder CPU per zone",
                  lasting.own_cpu_ns / static_cast<double>(zones), "ns"});
  return rows;
}

}  // namespace tickline::bench

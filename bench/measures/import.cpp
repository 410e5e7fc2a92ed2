// `tickline import` of a large trace that is in the page cache.

#include <fmt/format.h>

#include "bench/chrome_trace_generator.hpp"
#include "bench/measures/measures.hpp"
#include "bench/percentile.hpp"

namespace tickline::bench {

Rows measure_import(const Bench& bench, const Profiler& /*profiler*/) {
  constexpr int kRuns = 3;
  const std::string trace = bench.file("unsorted.json");
  const std::string capture = bench.file("imported.tickline");
  Process writer("writing " + trace,
                 [&] { fmt::print("{}", write_unsorted_chrome_trace(trace, bench.scaled(1e9))); });
  const std::int64_t zones = std::stoll(writer.wait().out);
  const double size_mb = static_cast<double>(std::filesystem::file_size(trace)) / kMegabyte;

  std::vector<double> speeds(kRuns);
  double peak_bytes = 0;
  std::int64_t miscounted = 0;
  for (double& mb_per_second : speeds) {
    const Usage usage = Process({program("tickline"), "import", trace, "-o", capture}).wait();
    mb_per_second = size_mb / (usage.wall_ns / 1e9);
    peak_bytes = std::max(peak_bytes, usage.peak_bytes);
    miscounted += std::abs(capture_info(capture, "zones") - zones);
    std::filesystem::remove(capture);
  }
  std::filesystem::remove(trace);
  return {{fmt::format("import: {:.0f} MB of unsorted Chrome JSON", size_mb), median(speeds),
           "MB/s", at_least(150)},
          {"import: memory", peak_bytes / kMegabyte, "MB", at_most(512)},
          {"import: zones miscounted", static_cast<double>(miscounted), "", kNone}};
}

}  // namespace tickline::bench

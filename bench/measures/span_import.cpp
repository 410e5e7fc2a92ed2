// `tickline import` of OTLP and Jaeger JSON, each one large document in the page cache. Chrome JSON
// of the same size is the yardstick.

#include <fmt/format.h>

#include "bench/chrome_trace_generator.hpp"
#include "bench/harness/span_files.hpp"
#include "bench/measures/measures.hpp"
#include "bench/percentile.hpp"

namespace tickline::bench {
namespace {

struct Import {
  double size_mb = 0;
  double mb_per_second = 0;
  double peak_bytes = 0;
  std::int64_t miscounted = 0;
};

// `write` makes the file, and returns the number that `tickline info` must give for `key`.
Import time_import(const Bench& bench, const char* key,
                   const std::function<std::int64_t(const std::string&)>& write) {
  const std::string trace = bench.file("spans.json");
  const std::string capture = bench.file("spans.tickline");
  const std::int64_t count =
      std::stoll(Process("writing " + trace, [&] { fmt::print("{}", write(trace)); }).wait().out);
  Import import{static_cast<double>(std::filesystem::file_size(trace)) / kMegabyte};
  std::vector<double> seconds(3);
  for (double& run_seconds : seconds) {
    const Usage usage = Process({program("tickline"), "import", trace, "-o", capture}).wait();
    run_seconds = usage.wall_ns / 1e9;
    import.peak_bytes = std::max(import.peak_bytes, usage.peak_bytes);
    import.miscounted += std::abs(capture_info(capture, key) - count);
    std::filesystem::remove(capture);
  }
  std::filesystem::remove(trace);
  import.mb_per_second = import.size_mb / median(seconds);
  return import;
}

}  // namespace

Rows measure_span_import(const Bench& bench, const Profiler& /*profiler*/) {
  const std::int64_t size_bytes = bench.scaled(1e9);
  const Import chrome = time_import(bench, "zones", [&](const std::string& path) {
    return write_unsorted_chrome_trace(path, size_bytes);
  });
  Rows rows;
  for (const std::string format : {"OTLP", "Jaeger"}) {
    const Import import = time_import(bench, "spans", [&](const std::string& path) {
      return write_spans(path, size_bytes, format == "OTLP");
    });
    const std::string prefix = "span-import: " + format;
    rows.insert(
        rows.end(),
        {{fmt::format("{}, {:.0f} MB", prefix, import.size_mb), import.mb_per_second, "MB/s"},
         {prefix + ", times as fast as Chrome JSON", import.mb_per_second / chrome.mb_per_second,
          "x", at_least(1)},
         {prefix + ", memory", import.peak_bytes / kMegabyte, "MB", at_most(512)},
         {prefix + ", spans miscounted", static_cast<double>(import.miscounted), "", kNone}});
  }
  return rows;
}

}  // namespace tickline::bench

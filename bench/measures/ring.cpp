// What a program pays for keeping a ring, and for letting a recorder attach.

#include <fmt/format.h>

#include "bench/measures/measures.hpp"

namespace tickline::bench {

Rows measure_ring(const Bench& bench, const Profiler& /*profiler*/) {
  const std::string folder = bench.file("ring");
  Process soak({program("ring_soak"), std::to_string(bench.scaled(50e3)), folder});
  const Results results = parse_results(soak.wait().out);
  const double early_bytes = results.at("early_bytes");
  const double late_bytes = results.at("late_bytes");
  double files = 0;
  double files_without_zones = 0;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    ++files;
    files_without_zones += capture_info(entry.path(), "zones") == 0 ? 1 : 0;
  }
  return {{"ring: memory added, when first full",
           (early_bytes - results.at("before_bytes")) / kMegabyte, "MB"},
          {fmt::format("ring: memory added, {} zones later", format_millions(results.at("zones"))),
           (late_bytes - results.at("before_bytes")) / kMegabyte, "MB"},
          {"ring: memory, late / early", late_bytes / early_bytes, "x", at_most(1.1)},
          {"ring: sender CPU per zone", results.at("cpu_ns") / results.at("zones"), "ns"},
          {"ring: files kept", files, "", at_most(results.at("max_files"))},
          {"ring: files without zones", files_without_zones, "", kNone}};
}

Rows measure_attachable(const Bench& bench, const Profiler& profiler) {
  const auto zone_ns = [&](const std::string& setting) {
    Process run({profiler.workload(), "unrecorded", std::to_string(bench.scaled(301))}, {setting});
    return parse_results(run.wait().out).at("zone_ns");
  };
  return {{"attachable: zone, if not allowed", zone_ns("TICKLINE_ALLOW_ATTACH=0"), "ns"},
          {"attachable: zone, while nobody attaches", zone_ns("TICKLINE_ALLOW_ATTACH=1"), "ns",
           at_most(2)}};
}

}  // namespace tickline::bench

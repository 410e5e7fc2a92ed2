// Each main command on an input and on one ten times as large. The smaller one is large enough to
// fill the fixed budgets. CPU time stands for time, since it is steadier than the wall's.

#include <fmt/format.h>

#include <algorithm>

#include "bench/chrome_trace_generator.hpp"
#include "bench/harness/binary_traces.hpp"
#include "bench/harness/game_capture.hpp"
#include "bench/harness/loop_capture.hpp"
#include "bench/harness/shop_capture.hpp"
#include "bench/harness/span_files.hpp"
#include "bench/measures/measures.hpp"
#include "store/writer.hpp"

namespace tickline::bench {
namespace {

constexpr double kFactor = 10;
// These allow for noise, and for the logarithm of a sort.
constexpr double kLinear = 13;
constexpr double kFlat = 1.5;

struct Use {
  std::string name;
  Command words;  // The input goes after the first; "OUT" stands for a new file.
  // Where docs/limits.md says that memory follows the input, it must not grow faster than that.
  double memory_bound = kFlat;
};

struct Input {
  double size;  // The smaller one, in the unit of `write`.
  // Returns the number that `tickline info` must give for `key`, after an import.
  std::function<std::int64_t(const std::string& path, std::int64_t size)> write;
  const char* key;
  std::vector<Use> uses;
};

Use import_of(const std::string& format) {
  return {"import " + format, {"import", "-o", "OUT"}};
}

Use export_as(const std::string& format) {
  return {"export " + format,
          {"export", "--format", format, "-o", format == "sqlite" ? "OUT" : "/dev/null"}};
}

// Threads that come and go, each with a site of its own.
std::int64_t write_crowd_capture(const std::string& path, std::int64_t threads) {
  const auto writer = store::Writer::create(path);
  const ProcessId process = writer->add_process({"1", "server"});
  for (std::int64_t index = 0; index < threads; ++index) {
    const TrackId track = writer->add_track({.process = process, .tid = std::to_string(index)});
    const SiteId site = writer->add_site({.name = fmt::format("request {}", index)});
    const Nanos start_ns = index * 1000;
    writer->add_zone_events(
        track, std::array{ZoneEvent::begin(start_ns, site), ZoneEvent::end(start_ns + 500)});
    writer->close_track(track, start_ns + 500);
  }
  writer->finish();
  return threads;
}

std::vector<Input> inputs() {
  const auto spans = [](bool is_otlp) {
    return [is_otlp](const std::string& path, std::int64_t size_bytes) {
      return write_spans(path, size_bytes, is_otlp);
    };
  };
  const auto uncounted = [](void (*write)(const std::string&, std::int64_t)) {
    return [write](const std::string& path, std::int64_t size) {
      write(path, size);
      return std::int64_t{0};
    };
  };
  return {
      {80e6, write_unsorted_chrome_trace, "zones", {import_of("Chrome")}},
      {500e3, write_perfetto_trace, "zones", {import_of("Perfetto")}},
      {120e6, spans(true), "spans", {import_of("OTLP")}},
      {150e6, spans(false), "spans", {import_of("Jaeger")}},
      {1e6, write_go_trace, "zones", {import_of("Go")}},
      {300e3,
       write_game_capture,
       "zones",
       {export_as("chrome"), export_as("otlp"), export_as("csv"), export_as("sqlite")}},
      {5e6,
       write_game_capture,
       "zones",
       {import_of("a capture"),
        export_as("folded"),
        {"info --verify", {"info", "--verify"}},
        {"stats", {"stats"}},
        {"tree", {"tree"}},
        {"search", {"search", "site 1"}},
        {"frames", {"frames"}},
        {"why", {"why"}},
        {"sql", {"sql", "SELECT sum(duration_ns) FROM zones"}}}},
      {500e3, uncounted(write_loop_capture), nullptr, {{"cycles", {"cycles"}}}},
      {50e3, uncounted(write_shop_capture), nullptr, {{"transactions", {"transactions"}, kFactor}}},
      {20e3,
       write_crowd_capture,
       "zones",
       {{"threads and sites, import", {"import", "-o", "OUT"}, kFactor},
        {"threads and sites, stats", {"stats", "--limit", "10"}, kFactor},
        {"threads and sites, export", export_as("chrome").words, kFactor}}},
  };
}

// Gives a usage for each use.
std::vector<Usage> run_all(const Bench& bench, const Input& input, std::int64_t size,
                           std::int64_t& miscounted) {
  const std::string file = bench.file("scaling.in");
  const std::string output = bench.file("scaling.out");
  const std::int64_t count = std::stoll(
      Process("writing " + file, [&] { fmt::print("{}", input.write(file, size)); }).wait().out);
  std::vector<Usage> usages;
  for (const Use& use : input.uses) {
    Command command{program("tickline"), use.words[0], file};
    command.insert(command.end(), use.words.begin() + 1, use.words.end());
    std::ranges::replace(command, std::string("OUT"), output);
    usages.push_back(Process(command).wait());
    usages.back().out = std::string();
    if (use.words[0] == "import") miscounted += std::abs(capture_info(output, input.key) - count);
    std::filesystem::remove(output);
  }
  std::filesystem::remove(file);
  return usages;
}

}  // namespace

Rows measure_scaling(const Bench& bench, const Profiler& /*profiler*/) {
  Rows rows;
  std::int64_t miscounted = 0;
  for (const Input& input : inputs()) {
    const auto smaller = run_all(bench, input, bench.scaled(input.size), miscounted);
    const auto larger = run_all(bench, input, bench.scaled(input.size * kFactor), miscounted);
    for (std::size_t i = 0; i < input.uses.size(); ++i) {
      const Use& use = input.uses[i];
      rows.push_back(
          {fmt::format("scaling: {}, CPU time, to {:.2f} s", use.name, larger[i].all_cpu_ns / 1e9),
           larger[i].all_cpu_ns / smaller[i].all_cpu_ns, "x", at_most(kLinear)});
      rows.push_back({fmt::format("scaling: {}, memory, to {:.0f} MB", use.name,
                                  larger[i].peak_bytes / kMegabyte),
                      larger[i].peak_bytes / smaller[i].peak_bytes, "x",
                      at_most(use.memory_bound)});
    }
  }
  rows.push_back({"scaling: events miscounted", static_cast<double>(miscounted), "", kNone});
  return rows;
}

}  // namespace tickline::bench

// `tickline why`: how often its first cause is right, and how long one answer takes.

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "bench/harness/game_capture.hpp"
#include "bench/measures/measures.hpp"
#include "bench/percentile.hpp"
#include "bench/workload/hitch_kinds.hpp"
#include "model/time.hpp"

namespace tickline::bench {
namespace {

using nlohmann::json;

constexpr int kRunsPerQuestion = 3;

Usage ask_why(const std::string& capture, const Command& options) {
  Command command{program("tickline"), "why", "--json", capture};
  command.insert(command.end(), options.begin(), options.end());
  return Process(command).wait();
}

bool is_as_expected(const json& cause, const ExpectedCause& expected) {
  const auto fits = [&](const char* pointer, std::string_view value) {
    const json::json_pointer key(pointer);
    return value.empty() || (cause.contains(key) && cause.at(key) == std::string(value));
  };
  return fits("/kind", expected.kind) && fits("/name", expected.name) &&
         fits("/change", expected.change) && fits("/holder", expected.holder) &&
         fits("/waited_for/0/name", expected.waited_for);
}

void add_accuracy(Rows& rows, const Bench& bench, const Profiler& profiler) {
  const std::int64_t hitches = std::max<std::int64_t>(bench.scaled(200), kExpectedCauses.size());
  const Recording recording = profiler.record("hitches", hitches, {.lossless = true});
  double right = 0;
  double preempted = 0;
  for (const auto& [key, kind] : recording.results) {
    if (!key.starts_with(kPlantedKey)) continue;
    const Usage usage = ask_why(recording.capture, {"--index", key.substr(kPlantedKey.size())});
    const json causes = json::parse(usage.out).at("causes");
    if (causes.empty()) continue;
    if (is_as_expected(causes[0], kExpectedCauses.at(static_cast<std::size_t>(kind)))) {
      ++right;
    } else if (causes[0].at("kind") == "preempted") {
      ++preempted;
    }
  }
  const double percent_each = 100 / static_cast<double>(hitches);
  rows.push_back({fmt::format("why: first cause right, of {} hitches", hitches),
                  right * percent_each, "%", at_least(95)});
  // On a busy machine these answers are true, though they are not what was planted.
  rows.push_back({"why: preempted instead", preempted * percent_each, "%"});
}

void add_speed(Rows& rows, const Bench& bench) {
  const std::string capture = bench.file("game.tickline");
  Process writer("writing " + capture,
                 [&] { fmt::print("{}", write_game_capture(capture, bench.scaled(100e6))); });
  const std::string title =
      fmt::format("why: {} zones, ", format_millions(std::stod(writer.wait().out)));

  double peak_bytes = 0;
  const auto time = [&](const char* question, const Command& options) {
    std::vector<double> walls_ns(kRunsPerQuestion);
    Usage usage;
    for (double& wall_ns : walls_ns) wall_ns = (usage = ask_why(capture, options)).wall_ns;
    peak_bytes = std::max(peak_bytes, usage.peak_bytes);
    rows.push_back({title + question, median(walls_ns) / kMillisecond, "ms", at_most(300)});
    return json::parse(usage.out);
  };
  const json worst = time("worst hitch and groups", {});
  rows.push_back({title + "hitches grouped", worst.at("examined_hitches").get<double>(), ""});
  const std::string middle_ns = std::to_string(capture_info(capture, "duration_ns") / 2);
  const json frame =
      time("one frame", worst.at("index").is_null() ? Command{"--at", middle_ns}
                                                    : Command{"--index", worst.at("index").dump()});
  const Nanos inside_ns =
      frame.at("start_ns").get<Nanos>() + frame.at("duration_ns").get<Nanos>() / 2;
  time("one zone", {"--track", "0", "--depth", "0", "--at", std::to_string(inside_ns)});
  rows.push_back({title + "memory", peak_bytes / kMegabyte, "MB"});
  std::filesystem::remove(capture);
}

}  // namespace

Rows measure_why(const Bench& bench, const Profiler& profiler) {
  Rows rows;
  add_accuracy(rows, bench, profiler);
  add_speed(rows, bench);
  return rows;
}

}  // namespace tickline::bench

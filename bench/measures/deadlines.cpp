// What the deadline calls cost, and how often the photo example meets its target. docs/deadlines.md
// defines the figures.

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "bench/harness/photo_session.hpp"
#include "bench/measures/measures.hpp"
#include "bench/percentile.hpp"

namespace tickline::bench {
namespace {

constexpr double kTargetNs = 1200 * kMillisecond;
constexpr double kToleranceNs = 50 * kMillisecond;

nlohmann::json ask_tickline(Command words) {
  words.insert(words.begin(), program("tickline"));
  words.emplace_back("--json");
  return nlohmann::json::parse(Process(words).wait().out);
}

double percent_at_most(const std::vector<double>& values, double bound) {
  const auto count = std::ranges::count_if(values, [&](double value) { return value <= bound; });
  return 100 * static_cast<double>(count) / static_cast<double>(values.size());
}

std::vector<double> misses_ns(const PhotoLogs& logs) {
  std::vector<double> misses = logs.delays_ns;
  for (double& miss_ns : misses) miss_ns = std::abs(miss_ns - kTargetNs);
  return misses;
}

// For each search, from `tickline transactions`.
struct Reported {
  std::vector<double> split_errors;  // Of the worse direction, as a share of what is tolerated.
  std::vector<double> outside_ns;    // The delay less the service's time.
};

Reported read_reported(const std::string& capture, const PhotoLogs& logs) {
  Reported reported;
  for (const RelayedSearch& relayed : logs.relayed) {
    const nlohmann::json search =
        ask_tickline({"transactions", capture, "--trace", relayed.trace_id});
    const auto part_ns = [&](const char* name) -> double {
      return search.at("breakdown_ns").at(name);
    };
    const auto error = [&](const char* name, double added_ns) {
      return std::abs(part_ns(name) - added_ns) / std::max(2 * kMillisecond, added_ns / 10);
    };
    reported.split_errors.push_back(
        std::max(error("uplink", relayed.up_ns), error("downlink", relayed.down_ns)));
    reported.outside_ns.push_back(search.at("delay_ns").get<double>() - part_ns("server") -
                                  part_ns("query"));
  }
  return reported;
}

struct FixedDeadline {
  double work_ns = 0;
  double percent = 0;
};

// Some best window has a search at its lower edge, so it is enough to try each.
FixedDeadline best_fixed_deadline(std::vector<double> outside_ns) {
  std::ranges::sort(outside_ns);
  FixedDeadline best;
  for (auto first = outside_ns.begin(); first != outside_ns.end(); ++first) {
    const auto end = std::upper_bound(first, outside_ns.end(), *first + 2 * kToleranceNs);
    const double percent =
        100 * static_cast<double>(end - first) / static_cast<double>(outside_ns.size());
    if (percent > best.percent) best = {kTargetNs - (*first + end[-1]) / 2, percent};
  }
  return best;
}

Rows training_rows(const Bench& bench, const std::string& model) {
  PhotoSession session(bench, "training",
                       {"--seconds", std::to_string(bench.scaled(24)), "--searches", "12",
                        "--most-photos", "200", "--pause-ms", std::to_string(bench.scaled(100))});
  session.finish();
  const nlohmann::json score =
      ask_tickline({"train", session.capture(), "-o", model}).at("remaining");
  const auto mean_ms = [&](const char* key) {
    return score.at(key).at("mean_ns").get<double>() / kMillisecond;
  };
  return {{"photos: held-out error, mean", mean_ms("error"), "ms"},
          {"photos: held-out error of a constant, mean", mean_ms("baseline_error"), "ms"}};
}

}  // namespace

Rows measure_deadline_cost(const Bench& bench, const Profiler& /*profiler*/) {
  const Results results = parse_results(
      Process({program("deadline_calls"), std::to_string(bench.scaled(500'000))}).wait().out);
  const double left_ns = results.at("left_ns");
  return {{"deadline: leaves in the model", results.at("leaves"), ""},
          {"deadline: reading the clock", results.at("clock_ns"), "ns"},
          {"deadline: tl_time_elapsed", results.at("elapsed_ns"), "ns", at_most(1000)},
          {"deadline: tl_predict_remaining", results.at("remaining_ns"), "ns", at_most(1000)},
          {"deadline: tl_time_left", left_ns, "ns", at_most(1000)},
          {"deadline: tl_time_left / reading the clock", left_ns / results.at("clock_ns"), "x"},
          {"deadline: calls unanswered", results.at("unanswered"), "", kNone}};
}

Rows measure_deadlines(const Bench& bench, const Profiler& /*profiler*/) {
  const std::string model = bench.file("photos.tlmodel");
  Rows rows = training_rows(bench, model);

  // Another seed gives other searches and other jitter than in training.
  const auto with_searches = [&](int count, Command options) {
    options.insert(options.end(),
                   {"--seed", "2", "--searches", std::to_string(bench.scaled(count))});
    return options;
  };
  Reported reported;
  for (const std::string way : {"work", "size"}) {
    PhotoSession session(bench, way, with_searches(12, {"--adapt", way, "--model", model}));
    const PhotoLogs logs = session.finish();
    const std::string title = fmt::format("photos: adapting {}, ", way);
    rows.push_back({title + fmt::format("within 50 ms, of {}", logs.searches()),
                    percent_at_most(misses_ns(logs), kToleranceNs), "%", at_least(95)});
    rows.push_back(
        {title + "p95 of the miss", percentile(misses_ns(logs), 0.95) / kMillisecond, "ms"});
    if (way == "work") reported = read_reported(session.capture(), logs);
  }

  const FixedDeadline fixed = best_fixed_deadline(reported.outside_ns);
  const std::string work_ms = std::to_string(std::max(fixed.work_ns / kMillisecond, 0.0));
  const PhotoLogs logs =
      PhotoSession(bench, "fixed", with_searches(6, {"--work-ms", work_ms})).finish();
  rows.insert(rows.end(),
              {{"photos: best fixed deadline", fixed.work_ns / kMillisecond, "ms"},
               {"photos: best fixed deadline, derived", fixed.percent, "%", at_most(50)},
               {"photos: best fixed deadline, measured",
                percent_at_most(misses_ns(logs), kToleranceNs), "%", at_most(50)},
               {"photos: split within 2 ms or 10% of the relay's",
                percent_at_most(reported.split_errors, 1), "%", at_least(95)}});
  return rows;
}

}  // namespace tickline::bench

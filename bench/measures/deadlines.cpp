// What the deadline calls cost, how often the photo example meets its target, and what tracking
// costs that example. docs/deadlines.md defines the figures.

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

#include "analysis/transactions/transaction.hpp"
#include "bench/measures/measures.hpp"
#include "bench/percentile.hpp"
#include "store/reader.hpp"

namespace tickline::bench {
namespace {

namespace fs = std::filesystem;

constexpr double kTargetNs = 1200 * kMillisecond;
constexpr double kToleranceNs = 50 * kMillisecond;
constexpr double kKilobyte = 1e3;

// Of one process, or the sum of several.
struct Use {
  double cpu_ns = 0;
  double own_work_ns = 0;
  double peak_bytes = 0;

  double other_cpu_ns() const { return cpu_ns - own_work_ns; }
};

// What the logs of a session of the example tell.
struct Logs {
  std::vector<double> delays_ns;
  double clients = 0;
  Use client_use;
  Use service_use;
  double network_bytes = 0;
  double client_spool_bytes = 0;
  double wall_ns = 0;

  double searches() const { return static_cast<double>(delays_ns.size()); }
};

void read_log(const fs::path& path, Use& use, std::vector<double>& delays_ns) {
  std::ifstream log(path);
  for (std::string word; log >> word;) {
    if (word == "search") log >> delays_ns.emplace_back();
    if (Use own; word == "usage" && log >> own.cpu_ns >> own.own_work_ns >> own.peak_bytes) {
      use = {use.cpu_ns + own.cpu_ns, use.own_work_ns + own.own_work_ns,
             use.peak_bytes + own.peak_bytes};
    }
  }
}

double read_network_bytes(const fs::path& path) {
  std::ifstream log(path);
  std::string text;
  std::getline(log, text);
  double sum_bytes = 0;
  for (double up_bytes = 0, down_bytes = 0;
       log >> text >> text >> text >> up_bytes >> text >> down_bytes >> text;) {
    sum_bytes += up_bytes + down_bytes;
  }
  return sum_bytes;
}

// Starts at once, so that two can run side by side.
class Session {
 public:
  Session(const Bench& bench, const std::string& name, const Command& options)
      : folder_(bench.file(name)), process_(command(folder_, options)) {}

  std::string capture() const { return folder_ / "capture.tickline"; }

  Logs finish() {
    Logs logs{.wall_ns = process_.wait().wall_ns};
    for (const fs::path& path : fs::recursive_directory_iterator(folder_)) {
      if (path.parent_path().filename().string().starts_with("client-")) {
        logs.client_spool_bytes += static_cast<double>(fs::file_size(path));
      } else if (path.extension() == ".log" && path.filename().string().starts_with("client-")) {
        read_log(path, logs.client_use, logs.delays_ns);
        ++logs.clients;
      }
    }
    read_log(folder_ / "service.log", logs.service_use, logs.delays_ns);
    logs.network_bytes = read_network_bytes(folder_ / "relay.log");
    return logs;
  }

 private:
  static Command command(const std::string& folder, Command options) {
    options.insert(options.begin(), {TICKLINE_PHOTOS_SESSION, programs_folder(), folder});
    return options;
  }

  fs::path folder_;
  Process process_;
};

double percent_near_target(const std::vector<double>& delays_ns) {
  const auto near = std::ranges::count_if(
      delays_ns, [](double delay_ns) { return std::abs(delay_ns - kTargetNs) <= kToleranceNs; });
  return 100 * static_cast<double>(near) / static_cast<double>(delays_ns.size());
}

nlohmann::json ask_tickline(Command words) {
  words.insert(words.begin(), program("tickline"));
  words.emplace_back("--json");
  return nlohmann::json::parse(Process(words).wait().out);
}

// Of each search: its delay less the time that the service took.
std::vector<double> times_outside_the_service_ns(const std::string& capture) {
  std::vector<double> times_ns;
  store::Reader reader(capture);
  analysis::for_each_transaction(reader, [&](const analysis::Transaction& transaction) {
    if (reader.catalog()[transaction.root().site].name != "search") return;
    for (const analysis::PlacedStep& step : transaction.steps) {
      if (step.stored->kind != StepKind::kServe || !transaction.delay_ns) continue;
      times_ns.push_back(static_cast<double>(*transaction.delay_ns - step.end_ns + step.start_ns));
    }
  });
  return times_ns;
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

Rows cost_rows(const Logs& tracked, const Logs& plain) {
  const double searches = plain.searches();
  const auto percent = [](double added, double whole) { return 100 * added / whole; };
  Rows rows;
  double all_added_ns = 0;
  for (const auto& [name, use, count] : {std::tuple("client", &Logs::client_use, plain.clients),
                                         std::tuple("service", &Logs::service_use, 1.0)}) {
    const double added_ns = (tracked.*use).other_cpu_ns() - (plain.*use).other_cpu_ns();
    const double added_bytes = (tracked.*use).peak_bytes - (plain.*use).peak_bytes;
    const std::string title = fmt::format("photos: {}, ", name);
    all_added_ns += added_ns;
    rows.insert(rows.end(),
                {{title + "CPU a search, untracked", (plain.*use).cpu_ns / searches / 1e3, "us"},
                 {title + "CPU a search, added", added_ns / searches / 1e3, "us"},
                 {title + "CPU added / its own", percent(added_ns, (plain.*use).cpu_ns), "%"},
                 {title + "CPU added / one core", percent(added_ns / count, plain.wall_ns), "%",
                  at_most(0.1)},
                 {title + "memory, untracked", (plain.*use).peak_bytes / count / kMegabyte, "MB"},
                 {title + "memory, added", added_bytes / count / kKilobyte, "kB"},
                 {title + "memory added / its own", percent(added_bytes, (plain.*use).peak_bytes),
                  "%", at_most(2)}});
  }
  const double added_bytes = tracked.network_bytes - plain.network_bytes;
  rows.insert(
      rows.end(),
      {{"photos: both, CPU added / their own",
        percent(all_added_ns, plain.client_use.cpu_ns + plain.service_use.cpu_ns), "%"},
       {"photos: network a search, untracked", plain.network_bytes / searches, "B"},
       {"photos: network a search, headers and probes", added_bytes / searches, "B"},
       {"photos: network a search, client's spool", tracked.client_spool_bytes / searches, "B"},
       {"photos: network added", percent(added_bytes, plain.network_bytes), "%", at_most(4)},
       {"photos: network added, with the spool's upload",
        percent(added_bytes + tracked.client_spool_bytes, plain.network_bytes), "%"}});
  return rows;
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
  Session recording(bench, "training",
                    {"--seconds", std::to_string(bench.scaled(30)), "--searches", "4"});
  recording.finish();
  const nlohmann::json score =
      ask_tickline({"train", recording.capture(), "-o", model}).at("remaining");
  Rows rows{{"photos: held-out error, mean",
             score.at("error").at("mean_ns").get<double>() / kMillisecond, "ms"},
            {"photos: held-out error of a constant, mean",
             score.at("baseline_error").at("mean_ns").get<double>() / kMillisecond, "ms"}};

  // Another seed gives other searches and other jitter than in training.
  const Command searches{"--seed", "2", "--searches", std::to_string(bench.scaled(16))};
  const auto with = [&](Command options) {
    options.insert(options.end(), searches.begin(), searches.end());
    return options;
  };
  FixedDeadline fixed;
  for (const std::string way : {"work", "size"}) {
    Session session(bench, way, with({"--adapt", way, "--model", model}));
    const Logs logs = session.finish();
    const std::string title = fmt::format("photos: adapting {}, ", way);
    std::vector<double> misses_ns = logs.delays_ns;
    for (double& miss_ns : misses_ns) miss_ns = std::abs(miss_ns - kTargetNs);
    rows.push_back({title + fmt::format("within 50 ms, of {}", logs.searches()),
                    percent_near_target(logs.delays_ns), "%", at_least(95)});
    rows.push_back({title + "p95 of the miss", percentile(misses_ns, 0.95) / kMillisecond, "ms"});
    if (way == "work") fixed = best_fixed_deadline(times_outside_the_service_ns(session.capture()));
  }

  const std::string work_ms = std::to_string(std::max(fixed.work_ns / kMillisecond, 0.0));
  const Logs logs = Session(bench, "fixed", with({"--work-ms", work_ms})).finish();
  rows.push_back({"photos: best fixed deadline", fixed.work_ns / kMillisecond, "ms"});
  rows.push_back({"photos: best fixed deadline, derived", fixed.percent, "%", at_most(50)});
  rows.push_back({"photos: best fixed deadline, measured", percent_near_target(logs.delays_ns), "%",
                  at_most(50)});
  return rows;
}

// Both builds make the same searches at the same time, so the machine treats them alike.
Rows measure_tracking_overhead(const Bench& bench, const Profiler& /*profiler*/) {
  const std::string searches = std::to_string(bench.scaled(40));
  Session tracked(bench, "tracked", {"--searches", searches, "--pause-ms", "500"});
  Session plain(
      bench, "plain",
      {"--searches", searches, "--pause-ms", "500", "--build", "plain", "--record", "no"});
  const Logs plain_logs = plain.finish();
  return cost_rows(tracked.finish(), plain_logs);
}

}  // namespace tickline::bench

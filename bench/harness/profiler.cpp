#include "bench/harness/profiler.hpp"

#include <utility>

#include "bench/loopback_only.hpp"
#include "model/error.hpp"

namespace tickline::bench {
namespace {

class Tickline : public Profiler {
 public:
  explicit Tickline(std::string capture) : capture_(std::move(capture)) {}

  std::string workload() const override { return program("workload_tickline"); }
  bool follows_children() const override { return true; }

  Recording record_command(const Command& command, RecordOptions options) const override {
    std::filesystem::remove(capture_);
    Command words{program("tickline"), "record", "-o", capture_};
    if (options.lossless) words.emplace_back("--lossless");
    words.emplace_back("--");
    words.insert(words.end(), command.begin(), command.end());
    const Usage usage =
        Process(words).wait(options.watch_memory ? PeakOf::kProcess : PeakOf::kFamily);
    return {.results = parse_results(usage.out),
            .capture = capture_,
            .stored_zones = static_cast<double>(capture_info(capture_, "zones")),
            .wall_ns = usage.wall_ns,
            .recorder_cpu_ns = usage.own_cpu_ns,
            .all_cpu_ns = usage.all_cpu_ns,
            .recorder_peak_bytes = options.watch_memory ? usage.peak_bytes : 0};
  }

 private:
  std::string capture_;
};

// It never drops events, so every recording is lossless.
class Tracy : public Profiler {
 public:
  Tracy(std::string recorder, std::string capture)
      : recorder_(std::move(recorder)), capture_(std::move(capture)) {}

  std::string workload() const override { return program("workload_tracy"); }
  bool follows_children() const override { return false; }

  Recording record_command(const Command& command, RecordOptions /*options*/) const override {
    std::filesystem::remove(capture_);
    Process recorder({recorder_, "-a", "127.0.0.1", "-o", capture_});
    const Usage client = Process(command, {"TRACY_NO_EXIT=1"}).wait();
    const Usage server = recorder.wait();
    return {.results = parse_results(client.out),
            .capture = capture_,
            .stored_zones = zones_in_summary(server.out),
            .wall_ns = server.wall_ns,
            .recorder_cpu_ns = server.own_cpu_ns,
            .all_cpu_ns = server.all_cpu_ns + client.all_cpu_ns,
            .recorder_peak_bytes = server.peak_bytes};
  }

 private:
  static double zones_in_summary(std::string summary) {
    constexpr std::string_view kLabel = "\nZones: ";
    std::erase(summary, ',');
    const std::size_t label = summary.rfind(kLabel);
    if (label == std::string::npos) throw Error("tracy-capture printed no count of zones");
    return std::stod(summary.substr(label + kLabel.size()));
  }

  std::string recorder_;
  std::string capture_;
};

}  // namespace

std::unique_ptr<Profiler> make_tickline(const Bench& bench) {
  return std::make_unique<Tickline>(bench.file("recorded.tickline"));
}

std::unique_ptr<Profiler> make_tracy(const Bench& bench, const std::string& tracy_capture) {
  enter_loopback_only_network();
  // By default it also samples and traces the scheduler, which would count against its zones.
  setenv("TRACY_NO_SYS_TRACE", "1", 1);
  unsetenv("TRACY_PORT");
  return std::make_unique<Tracy>(tracy_capture, bench.file("recorded.tracy"));
}

}  // namespace tickline::bench

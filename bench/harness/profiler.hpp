#pragma once

#include <memory>
#include <string>

#include "bench/harness/bench.hpp"

namespace tickline::bench {

struct RecordOptions {
  bool lossless = false;
  bool watch_memory = false;  // It takes a little CPU, so timed runs go without.
};

struct Recording {
  Results results;
  std::string capture;  // Until the profiler's next recording.
  double stored_zones = 0;
  double wall_ns = 0;  // From the recorder's start until its file is finished.
  double recorder_cpu_ns = 0;
  double all_cpu_ns = 0;  // Of recorder and program.
  double recorder_peak_bytes = 0;

  double lost_zones() const { return results.at("zones") - stored_zones; }
};

// Tickline, or a peer that runs the same workloads.
class Profiler {
 public:
  virtual ~Profiler() = default;

  // The workload program that is instrumented for it.
  virtual std::string workload() const = 0;
  virtual Recording record_command(const Command& command, RecordOptions options) const = 0;
  // Whether one recorder takes all the processes that a command starts.
  virtual bool follows_children() const = 0;

  Recording record(const std::string& name, std::int64_t count, RecordOptions options = {}) const {
    return record_command({workload(), name, std::to_string(count)}, options);
  }
};

std::unique_ptr<Profiler> make_tickline(const Bench& bench);
// Moves this process into a network of its own first.
std::unique_ptr<Profiler> make_tracy(const Bench& bench, const std::string& tracy_capture);

}  // namespace tickline::bench

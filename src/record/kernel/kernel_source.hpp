#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "record/kernel/perf_records.hpp"
#include "record/kernel/perf_ring.hpp"

namespace tickline::record {

inline constexpr std::int64_t kDefaultSampleRateHz = 997;  // Out of step with periodic programs.
inline constexpr std::int64_t kMaxSampleRateHz = 10'000;

struct KernelOptions {
  bool context_switches = true;
  std::int64_t sample_rate_hz = 0;  // 0: no samples.
  pid_t running_pid = 0;            // A process to follow that runs already.
};

// The kernel's events of every program that the constructing thread goes on to start, and of their
// descendants. One thread keeps the rings from overflowing while another takes the events.
class KernelSource {
 public:
  struct Events {
    std::vector<KernelEvent> events;  // In time order.
    Nanos until_ns = 0;
  };

  // Throws an Error if samples were asked for and are refused.
  KernelSource(const KernelOptions& options, int wake_fd);

  // Why there are no context switches, if they were asked for.
  const std::optional<std::string>& refusal() const { return refusal_; }
  bool is_on() const { return !rings_.empty(); }
  bool has_switches() const { return options_.context_switches; }
  bool takes_samples() const { return options_.sample_rate_hz != 0; }

  // Readable when `wake_fd` is, or a ring is filling.
  int descriptor() const { return waker_ ? waker_.get() : wake_fd_; }
  void relieve_rings();
  // All that has happened since the last call.
  Events take();
  // The programs run on, unobserved.
  void stop();

 private:
  struct Ring {
    PerfRing buffer;
    std::uint32_t core = 0;
    std::size_t longest_record_bytes = 0;
    SampleWeights weights;
    FileDescriptor fault_event;
    perf_event_attr attributes{};
    std::vector<FileDescriptor> running_events;  // Of each thread of a running process.
  };

  void open_rings(std::size_t shrink);
  void add_ring(perf_event_attr attributes, std::uint32_t core, std::size_t size_bytes);
  static void add_fault_event(Ring& ring);
  void follow_running_process();
  void watch_rings();
  void drain();
  void drain(Ring& ring, Nanos until_ns);

  const KernelOptions options_;
  const int wake_fd_;
  std::optional<std::string> refusal_;
  FileDescriptor waker_;
  std::mutex mutex_;
  std::vector<Ring> rings_;
  Events waiting_;
  std::size_t waiting_bytes_ = 0;
  bool is_stopped_ = false;
};

}  // namespace tickline::record

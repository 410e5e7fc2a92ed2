#pragma once

// What a real-time thread must not do while it works: wait for a lock, use the heap, or sleep.

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "analysis/cycles/cycles.hpp"

namespace tickline::store {
class WorkerPool;
}

namespace tickline::analysis {

class SleepScan;

enum class ViolationKind : std::uint8_t { kLock, kAllocation, kFree, kSleep };

const char* kind_name(ViolationKind kind);

struct Violation {
  ViolationKind kind{};
  // Its LockId, its pool's PlotId, or the SiteId of a stall or idle zone; kUnknownSite for a sleep
  // that only the scheduler saw.
  std::uint32_t subject = 0;
  TrackId track{};
  Nanos start_ns = 0;
  Nanos duration_ns = 0;
  std::int64_t size_bytes = 0;  // Not negative.
};

// The full name of the lock, the pool or the zone. Empty if there is none.
std::string subject_name(const store::Catalog& catalog, const Violation& violation);

// A time in which a thread works for a loop.
struct WorkWindow {
  TimeRange range;
  // The end of work is not known, so it runs to the next wake-up and its last sleep is in order.
  bool holds_rest = false;
};

// Those that start in the window, by their start. A sleep inside a lock wait is only that wait.
std::vector<Violation> violations_in(store::Reader& reader, TrackId track, WorkWindow window);

// Finds the violations in a stream of cycles, a batch at a time and so in no order.
class ViolationFinder {
 public:
  using Visitor = std::function<void(const Violation&)>;

  // Only those that start in the range are visited. A batch is many times a block's rows, since
  // the blocks at its edges are decoded twice.
  ViolationFinder(store::Reader& reader, TimeRange range, Visitor visit,
                  std::size_t batch_windows = 1 << 16);
  ~ViolationFinder();

  void add(const Cycle& cycle);
  // Visits what is left.
  void flush();

 private:
  void add_window(TrackId track, Nanos from_ns, Nanos to_ns, bool holds_rest);
  void turn_batch();
  void begin_batch();
  void finish_batch();

  store::Reader& reader_;
  TimeRange range_;
  Visitor visit_;
  std::size_t batch_windows_;
  bool has_evidence_;
  std::optional<std::pair<TrackId, Nanos>> open_call_;  // The latest, if it has no end.
  std::map<TrackId, std::vector<WorkWindow>> windows_;
  std::size_t window_count_ = 0;
  // The batch before, whose sleeps a worker finds while the next one fills.
  std::map<TrackId, std::vector<WorkWindow>> batch_;
  std::unique_ptr<SleepScan> sleeps_;
  std::unique_ptr<store::WorkerPool> workers_;  // Last, so that it stops before the rest goes.
};

}  // namespace tickline::analysis

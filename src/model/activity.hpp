#pragma once

// What threads do besides their zones. Captures store the enumerators' numbers: never change one.

#include <cstdint>

#include "model/ids.hpp"
#include "model/time.hpp"

namespace tickline {

enum class LockAction : std::uint8_t {
  kWait = 0,  // It ended with the lock taken, or with a wake-up.
  kFailedWait = 1,
  kTimedOutWait = 2,
  kHold = 3,
  kNotify = 4,  // Of a condition. It has no length.
};

struct LockEvent {
  TrackId track{};
  LockId lock{};
  std::uint64_t address = 0;  // Tells the locks of one name apart.
  LockAction action = LockAction::kWait;
  Nanos start_ns = 0;
  Nanos end_ns = 0;  // If it is not finished: when its thread was last seen.
  bool is_shared = false;
  bool finished = true;
  // Holds have rows from 1, and all else row 0. The events of a track's row do not overlap.
  std::uint32_t row = 0;

  bool is_wait() const { return action < LockAction::kHold; }
  bool operator==(const LockEvent&) const = default;
};

enum class ThreadState : std::uint8_t {
  kRunning = 0,
  kPreempted = 1,
  kSleeping = 2,  // It includes the wait for a core after a wake-up, which needs privilege to see.
  kInSystemCall = 3,  // Only of a goroutine.
};

// The slices of a track do not overlap. Where there is none, its state is not known.
struct ThreadSlice {
  TrackId track{};
  ThreadState state = ThreadState::kRunning;
  Nanos start_ns = 0;
  Nanos end_ns = 0;
  std::uint32_t core = 0;  // The one that it runs on, or has left.

  bool operator==(const ThreadSlice&) const = default;
};

// Where a thread was, standing for this much running time or this many page faults.
struct StackSample {
  TrackId track{};
  Nanos time_ns = 0;
  StackId stack{};
  Nanos cpu_ns = 0;
  std::int64_t page_faults = 0;

  bool operator==(const StackSample&) const = default;
};

// A free has the negated size and the site of the allocation that it ends.
struct Allocation {
  PlotId pool{};  // Of PlotKind::kPool.
  TrackId track{};
  Nanos time_ns = 0;
  SiteId site{};
  std::int64_t size_bytes = 0;
  std::uint64_t address = 0;
  bool is_free = false;

  bool operator==(const Allocation&) const = default;
};

enum class PauseKind : std::uint8_t { kStop = 0, kBackground = 1, kAssist = 2, kSweep = 3 };

// Time that is taken from the application, as by a collector.
struct Pause {
  TrackId track{};
  SiteId site{};
  Nanos start_ns = 0;
  Nanos end_ns = 0;
  PauseKind kind = PauseKind::kStop;
  bool stops_process = false;  // Else it takes only its own thread.
  bool is_dedicated = false;   // The application moves to other processors meanwhile.

  bool operator==(const Pause&) const = default;
};

enum class LoopStep : std::uint8_t {
  kCycle = 0,
  kLatency = 1,
  kUnderrun = 2,  // The driver reported it.
};

// A cycle starts at a wake-up. The other steps have no length.
struct LoopEvent {
  LoopId loop{};
  TrackId track{};
  LoopStep step = LoopStep::kCycle;
  Nanos start_ns = 0;
  Nanos end_ns = 0;  // Of its work, if the program told it.
  bool has_end = false;
  bool is_cold = false;  // The loop's first cycle, or the first after a change of its state.
  Nanos value_ns = 0;    // A cycle's period, which is 0 without a deadline; or the latency.
  // If the program gave these in place of a period.
  std::uint32_t frame_count = 0;
  std::uint32_t sample_rate_hz = 0;

  bool operator==(const LoopEvent&) const = default;
};

}  // namespace tickline

#pragma once

// The things that events refer to. Captures store the enumerators' numbers: never change one.

#include <cstdint>
#include <optional>
#include <string>

#include "model/ids.hpp"
#include "model/time.hpp"

namespace tickline {

// Maps a time t of this clock to the main clock: t + offset_ns + (t - reference_ns) * drift.
struct Clock {
  std::string name;
  Nanos offset_ns = 0;
  Nanos reference_ns = 0;
  double drift = 0;
  Nanos error_ns = 0;  // The most by which it may be off against its anchor.
  // The clock that it was fitted against. Anchors form trees, and errors add up along them. Between
  // two trees only the wall clocks tell the offset, and its error is not known.
  std::optional<ClockId> anchor;
  // The same in every capture and spool that has this clock. 0 if it has none.
  std::uint64_t identity = 0;
  std::optional<Nanos> wall_offset_ns;  // Added to its times, it gives Unix time.
};

struct Process {
  std::string pid;  // Opaque: traces also use names and 64-bit numbers.
  std::string name;
  std::string command;
  std::int64_t sort_index = 0;
  ClockId clock = kMainClock;  // Of all the process's times. It never changes.
};

enum class TrackKind : std::uint8_t {
  kThread = 0,
  kOverflow = 1,  // Zones of the parent track that overlap others without nesting.
  kExplicit = 2,  // Zones that the parent track reported with times of its own choosing.
  kAsync = 3,     // Spans.
  kGpu = 4,       // A queue of a device, whose times were converted from its own clock.
  // A slot of a language's scheduler, as Go's P. Its zones are what ran on it, and its sort index
  // is its number.
  kProcessor = 5,
  kGoroutine = 6,  // A stack that such a scheduler moves between processors.
  kFiber = 7,      // A stack that the program itself moves between threads.
  kSteps = 8,      // The steps of transactions. Its parent, if any, is the track they ran on.
};

// A logical stack of zones, or a home for spans.
struct Track {
  ProcessId process{};
  TrackKind kind = TrackKind::kThread;
  std::string tid;   // Opaque, like Process::pid.
  std::string name;  // May be empty; a child track then goes by its parent's name.
  std::int64_t sort_index = 0;
  std::optional<TrackId> parent;
};

// What a thread does in a zone.
enum class SiteRole : std::uint8_t {
  kWork = 0,
  kIdle = 1,   // It has nothing to do.
  kStall = 2,  // It has work, but is blocked.
  kPause = 3,  // It is taken from the application. Each such zone is a Pause too.
};

// A place in a program, or a name in a trace, where zones, spans or links come from.
struct Site {
  std::string name;
  std::string path;
  std::string group;
  std::string category;  // A trace's own tag. It never splits a row of statistics.
  std::string file;
  std::string function;
  std::uint32_t line = 0;
  SiteRole role = SiteRole::kWork;
};

// Sites and plots name their group. The groups of all processes merge by name.
struct Group {
  std::string name;
  std::string identifier;  // What the program's code calls it.
  std::string category;
  std::int64_t sort_order = 0;
  bool is_verbose = false;
  bool is_enabled = true;  // At the latest moment of the capture.
  bool was_ever_off = false;
};

enum class PlotUnit : std::uint8_t {
  kNumber = 0,
  kHex = 1,
  kBytes = 2,
  kPercent = 3,  // 100 is the whole.
  kNanoseconds = 4,
  kTimecode = 5,  // Nanoseconds, shown as hours, minutes and seconds.
};

// From kCounter to kCalls a plot is a stat. A stat's sample is its value for the frame that starts
// at the sample's time. A frame without one counts as 0 or, for a kept stat, as the sample before.
enum class PlotKind : std::uint8_t {
  kSamples = 0,
  kCounter = 1,
  kAccumulator = 2,  // Kept.
  kMemory = 3,       // Kept. Its partner, if it has one, is the capacity of its pool.
  kTime = 4,         // Set directly, or summed by accumulation zones. Its partner counts the calls.
  kCalls = 5,
  kPool = 6,  // The bytes in use after each Allocation.
  // How many processor tracks are in use, from number 0 up. Its first and last samples bound the
  // time in which the process's pauses are known.
  kProcessors = 7,
};

inline bool is_stat(PlotKind kind) {
  return kind >= PlotKind::kCounter && kind <= PlotKind::kCalls;
}

inline bool is_kept(PlotKind kind) {
  return kind == PlotKind::kAccumulator || kind == PlotKind::kMemory;
}

struct Plot {
  ProcessId process{};
  std::string name;
  std::string path;
  PlotUnit unit = PlotUnit::kNumber;
  PlotKind kind = PlotKind::kSamples;
  std::string group;
  // The frames that a stat follows. In a program without frames it has none, and is sampled now and
  // then instead; a cleared stat's samples are then what was added since the one before.
  std::optional<FrameSetId> frame_set;
  std::optional<PlotId> partner;  // An earlier plot.
  bool starts_at_zero = false;    // Of its axis.
};

struct FrameSet {
  ProcessId process{};
  std::string name;
  std::string path;
  Nanos budget_ns = 0;  // 0 if the program gave none.
};

// All the locks of a process that have one name.
struct Lock {
  ProcessId process{};
  std::string name;
  std::string path;
  bool is_condition = false;
};

// A periodic loop: one place in a program that reports wake-ups, for one instance.
struct Loop {
  ProcessId process{};
  SiteId site{};  // It has the name.
  std::uint64_t instance = 0;
  std::optional<PlotId> intervals;  // The plot of the time between its wake-ups.
};

// A function in a call stack.
struct Symbol {
  std::string function;  // Never empty: without a name it is "module+0xoffset".
  std::string module;
  std::string file;
  std::uint32_t line = 0;  // Where it is declared.
};

}  // namespace tickline

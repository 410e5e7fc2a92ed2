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
  Nanos error_ns = 0;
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

// A place in a program, or a name in a trace, where zones, spans or links come from.
struct Site {
  std::string name;
  std::string path;
  std::string group;
  std::string category;  // A trace's own tag. It never splits a row of statistics.
  std::string file;
  std::string function;
  std::uint32_t line = 0;
};

enum class PlotUnit : std::uint8_t {
  kNumber = 0,
  kHex = 1,
  kBytes = 2,
  kPercent = 3,  // 100 is the whole.
  kNanoseconds = 4,
};

struct Plot {
  ProcessId process{};
  std::string name;
  std::string path;
  PlotUnit unit = PlotUnit::kNumber;
};

struct FrameSet {
  ProcessId process{};
  std::string name;
  std::string path;
};

}  // namespace tickline

#pragma once

// What the hitches workload plants, and what `tickline why` should say of each.

#include <array>
#include <string_view>

namespace tickline::bench {

enum class HitchKind {
  kLonger,
  kMoreOften,
  kNew,
  kLock,
  kWorker,
  kPreempted,
  kSleep,
  kPause,
  kProcessPause,
  kGpu,
  kUnknown,
};

// Values of the first cause. Those that are empty may be anything.
struct ExpectedCause {
  std::string_view kind;
  std::string_view name;
  std::string_view change;
  std::string_view holder;
  std::string_view waited_for;
};

// By HitchKind.
inline constexpr std::array kExpectedCauses{
    ExpectedCause{.kind = "zone", .name = "solve", .change = "longer"},
    ExpectedCause{.kind = "zone", .name = "think", .change = "more_often"},
    ExpectedCause{.kind = "zone", .name = "compile shader", .change = "new"},
    ExpectedCause{.kind = "lock", .name = "world", .holder = "helper"},
    ExpectedCause{.kind = "lock", .name = "done", .holder = "helper", .waited_for = "animate"},
    ExpectedCause{.kind = "preempted"},
    ExpectedCause{.kind = "sleep", .name = "stream"},
    ExpectedCause{.kind = "pause", .name = "gc"},
    ExpectedCause{.kind = "pause", .name = "stop the world"},
    ExpectedCause{.kind = "gpu", .name = "shadows"},
    ExpectedCause{.kind = "unknown"},
};

// The workload reports each hitch's kind under this key, followed by its frame's index.
inline constexpr std::string_view kPlantedKey = "planted_";

}  // namespace tickline::bench

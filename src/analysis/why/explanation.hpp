#pragma once

// What `why` finds out. docs/why.md says what the numbers mean.

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "analysis/frames/series.hpp"
#include "store/read/lookups.hpp"

namespace tickline::analysis {

enum class CauseKind : std::uint8_t { kZone, kLock, kPreempted, kSleep, kPause, kGpu, kUnknown };

enum class ZoneChange : std::uint8_t { kLonger, kMoreOften, kNew, kMoved };

// A zone, or with no depth a stretch of a track's time.
struct Place {
  TrackId track{};
  Nanos start_ns = 0;
  Nanos duration_ns = 0;
  std::optional<std::uint32_t> depth;

  Nanos end_ns() const { return saturating_add(start_ns, duration_ns); }
};

struct PathStep {
  SiteId site{};
  std::string label;
};
using CallPath = std::vector<PathStep>;  // Outermost first.

// A thread that held a lock, or notified a condition, that another waited for.
struct Holder {
  LockId lock{};
  Nanos held_ns = 0;  // During the wait.
  CallPath doing;
  CauseKind state = CauseKind::kZone;  // How it spent most of that time; kZone is running.
  Place place;
};

struct GrownFunction {
  Symbol symbol;
  Nanos excess_ns = 0;  // With what it calls.
  Nanos self_excess_ns = 0;
};

// Something in the late frame, and its mean in typical ones.
struct Amount {
  double late = 0;
  double typical = 0;

  double growth() const { return late - typical; }
  void add(const Amount& other) {
    late += other.late;
    typical += other.typical;
  }
};

struct Cause {
  CauseKind kind = CauseKind::kUnknown;
  std::optional<SiteId> site;  // The zone, the pause, or the zone in which it happened.
  std::optional<LockId> lock;
  Nanos grew_ns = 0;
  Nanos excess_ns =
      0;  // Its share of the frame's excess, which is less if time was saved elsewhere.
  Amount time_ns;
  Amount count;
  ZoneChange change = ZoneChange::kLonger;
  Place place;  // Its longest occurrence.
  CallPath call_path;
  // How many steps up the call path the zone is that is new, or ran more often, and so brought
  // this.
  std::size_t origin_steps = 0;
  std::size_t paths = 1;  // The call paths under which the zone grew.
  // Those on which it happened. A zone's numbers are their sum, and any other's those of one.
  std::size_t tracks = 1;
  std::size_t grown_children = 0;  // If its growth is spread over its children.
  std::optional<SiteId> most_grown_child;
  bool is_between_calls = false;  // Of a loop, where zones would show nothing more.
  std::string stack;
  std::vector<Holder> holders;    // Each but the last waited for the next.
  std::vector<Cause> waited_for;  // What grew on the threads that worked during a wait.
  std::vector<GrownFunction> functions;
  Amount page_faults;
};

struct PlotChange {
  PlotId plot{};
  Nanos time_ns = 0;
  double before = 0;
  double value = 0;
};

// A stat group whose zones are missing.
struct GroupOff {
  std::string name;
  bool is_verbose = false;
  bool in_frame = false;
  bool in_compared_frames = false;
};

struct Explanation {
  SeriesFrame frame;
  std::optional<TrackId> track;  // None if the process has no thread.
  Nanos typical_ns = 0;
  Nanos nearby_ns = 0;  // What is usual for the frames that it was compared with.
  std::vector<SeriesFrame> compared;
  std::vector<Cause> causes;  // Largest first.

  bool has_thread_states = false;
  std::int64_t unfinished_zones = 0;
  std::int64_t gaps = 0;
  std::int64_t dropped_events = 0;
  std::vector<GroupOff> groups_off;
  std::vector<store::OwnedMessage> messages;
  std::int64_t hidden_messages = 0;
  std::vector<PlotChange> plot_changes;

  Nanos excess_ns() const { return std::max<Nanos>(frame.duration_ns - typical_ns, 0); }
  // The part of that which the frames it was compared with do not have too.
  Nanos own_excess_ns() const {
    return std::max<Nanos>(frame.duration_ns - std::max(typical_ns, nearby_ns), 0);
  }
};

inline Nanos to_nanos(double time_ns) {
  constexpr auto kLimit = static_cast<double>(kMaxTime);
  return std::llround(std::clamp(time_ns, -kLimit, kLimit));
}

}  // namespace tickline::analysis

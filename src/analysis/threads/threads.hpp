#pragma once

#include <array>
#include <map>
#include <numeric>
#include <vector>

#include "model/activity.hpp"
#include "store/read/zones.hpp"

namespace tickline::analysis {

// What the scheduler did with a thread. Times are clipped to the range; a switch or a migration
// counts where it happens.
struct ThreadActivity {
  TrackId track{};
  std::array<Nanos, 4> state_ns{};  // By ThreadState.
  std::int64_t preemptions = 0;
  std::int64_t sleeps = 0;
  std::int64_t migrations = 0;  // It ran on another core than the one that it had left.
  Nanos longest_preemption_ns = 0;
  Nanos longest_preemption_start_ns = 0;
  std::map<std::uint32_t, Nanos> running_ns_by_core;

  Nanos time_ns(ThreadState state) const { return state_ns[raw(state)]; }
  Nanos known_ns() const {
    return std::accumulate(state_ns.begin(), state_ns.end(), Nanos{0}, saturating_add);
  }
  bool operator==(const ThreadActivity&) const = default;
};

ThreadActivity thread_activity(store::Reader& reader, TrackId track, TimeRange range);

// Of the selected threads whose state is known for some of the capture's part of the range. The
// one that ran the longest comes first.
std::vector<ThreadActivity> thread_activities(store::Reader& reader,
                                              const store::Selection& selection);

}  // namespace tickline::analysis

#pragma once

#include <map>
#include <optional>
#include <vector>

#include "model/activity.hpp"
#include "store/reader.hpp"

namespace tickline::analysis {

struct OpenLockEvent {
  LockEvent event;
  std::optional<LockEvent> holder;  // Of a wait: an open hold that is in its way.
  // It never ended, and its holder waits in turn, and so on into a circle.
  bool is_deadlocked = false;
};

// Gathers what is held or awaited at one moment, which may lie after the end of the capture.
class OpenLocks {
 public:
  explicit OpenLocks(Nanos time_ns) : time_ns_(time_ns) {}

  // In the order of their starts.
  void add(const LockEvent& event);
  // By start. Leaves out what a gap cut short, as it may have ended unseen.
  std::vector<OpenLockEvent> take(store::Reader& reader);

 private:
  struct Thread {
    std::vector<LockEvent> events;
    Nanos first_end_ns = INT64_MAX;
  };

  Nanos time_ns_;
  std::map<TrackId, Thread> threads_;
};

}  // namespace tickline::analysis

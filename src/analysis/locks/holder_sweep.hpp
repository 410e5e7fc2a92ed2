#pragma once

#include <array>
#include <functional>
#include <map>
#include <queue>
#include <set>

#include "analysis/locks/holder.hpp"

namespace tickline::analysis {

// Finds the holder of every wait in one pass. An event costs a logarithm, however many threads
// wait, and only the locks in use take memory.
class HolderSweep {
 public:
  using Found = std::function<void(const LockEvent& wait, const std::optional<LockEvent>& holder)>;

  explicit HolderSweep(Found found) : found_(std::move(found)) {}

  // In the order of their starts. A wait is answered once an event starts after its end.
  void add(const LockEvent& event);
  void finish() { end_before(INT64_MAX); }
  bool has_waits() const { return waits_ > 0; }

 private:
  using HoldKey = std::tuple<Nanos, TrackId, std::uint32_t>;  // Start, track and row.

  // The longest overlap is with a hold that was there when the wait began, with one that is there
  // when it ends, or with the longest of those in between.
  struct Holds {
    std::optional<LockEvent> lasts_longest;
    std::multimap<HoldKey, LockEvent> current;
    // Those that ended while somebody waited, but for any that a later and longer one beats.
    std::map<HoldKey, LockEvent> ended;

    void note_ended(const LockEvent& hold, Nanos first_wait_ns);
  };
  struct Instance {
    std::array<Holds, 2> holds;  // All of them, and the exclusive ones.
    std::multiset<Nanos> wait_starts_ns;
    std::optional<LockEvent> last_notification;
    std::int64_t events = 0;  // That have not ended.
  };
  using Instances = std::map<std::pair<LockId, std::uint64_t>, Instance>;

  struct Ending {
    LockEvent event;
    Instances::iterator instance;
    std::optional<LockEvent> holder;

    // Of those that end together, waits come first.
    bool operator<(const Ending& other) const {
      return std::pair(event.end_ns, !event.is_wait()) >
             std::pair(other.event.end_ns, !other.event.is_wait());
    }
  };

  void end_before(Nanos time_ns);
  void end_wait(Ending& ending);
  static void end_hold(const Ending& ending);

  Found found_;
  Instances instances_;
  std::priority_queue<Ending> endings_;
  std::int64_t waits_ = 0;
};

}  // namespace tickline::analysis

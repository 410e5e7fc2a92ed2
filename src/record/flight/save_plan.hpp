#pragma once

#include <vector>

#include "model/trigger.hpp"

namespace tickline::record {

// A file that waits for the time after its triggers. Its times are on the main clock.
struct PlannedSave {
  std::vector<Trigger> triggers;  // The worst, with the very worst first.
  Nanos first_ns = kMaxTime;      // Of its triggers, as is the next.
  Nanos last_ns = -kMaxTime;
  Nanos start_ns = kMaxTime;  // Of what was late.
  Nanos from_ns = kMaxTime;
  Nanos to_ns = -kMaxTime;
  Nanos arrival_ns = 0;            // Of its newest trigger.
  std::uint64_t logged_bytes = 0;  // When its oldest arrived.

  bool has_ending() const;
};

// Decides which triggers share a file.
class SavePlan {
 public:
  SavePlan(Nanos keep_ns, Nanos after_ns, std::size_t max_saves)
      : keep_ns_(keep_ns), after_ns_(after_ns), max_saves_(max_saves) {}

  // The most that a file holds of the time before a trigger, unless what was late is longer.
  Nanos reach_ns() const { return keep_ns_ + keep_ns_ / kLeadInParts; }

  // On the main clock, `time_ns` is the trigger's, and `start_ns` that of what was late.
  void add(Trigger trigger, Nanos start_ns, Nanos time_ns, Nanos now_ns,
           std::uint64_t logged_bytes);
  // Oldest first.
  std::vector<PlannedSave>& saves() { return saves_; }
  // The mildest, when too many waited at once.
  std::int64_t given_up() const { return given_up_; }

 private:
  // What was late is held from this part of the stretch before its start.
  static constexpr Nanos kLeadInParts = 10;

  bool can_join(const PlannedSave& save, const Trigger& trigger, Nanos time_ns) const;

  Nanos keep_ns_;
  Nanos after_ns_;
  std::size_t max_saves_;
  std::vector<PlannedSave> saves_;
  std::int64_t given_up_ = 0;
};

inline bool is_ending(const Trigger& trigger) {
  return trigger.kind == TriggerKind::kExit || trigger.kind == TriggerKind::kCrash;
}

}  // namespace tickline::record

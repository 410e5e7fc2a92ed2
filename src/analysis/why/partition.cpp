#include "analysis/why/partition.hpp"

#include <array>

namespace tickline::analysis {
namespace {

// Something that takes time from the zones.
struct Claim {
  TimeRange range;
  Use use;
};

// The claims of one priority, by their start. Where they overlap, the earlier one stands.
class Claims {
 public:
  void add(Nanos start_ns, Nanos end_ns, Use use) { all_.push_back({{start_ns, end_ns}, use}); }

  // The one at this time, or else the next. Times must not fall.
  const Claim* from(Nanos time_ns) {
    while (next_ < all_.size() && all_[next_].range.to_ns <= time_ns) ++next_;
    return next_ < all_.size() ? &all_[next_] : nullptr;
  }

 private:
  std::vector<Claim> all_;
  std::size_t next_ = 0;
};

class Sweep {
 public:
  Sweep(Evidence& evidence, const Place& window, const PartitionVisitor& visit)
      : evidence_(evidence),
        window_(window),
        range_{window.start_ns, window.end_ns()},
        visit_(visit),
        piece_{{window.start_ns, window.start_ns}} {}

  bool run() {
    claim_pauses();
    claim_lock_waits();
    const bool has_states = claim_thread_states();
    evidence_.events.for_each_zone(window_.track, range_,
                                   [&](const store::Zone& zone, std::int64_t) { enter(zone); });
    leave_to_depth(0);
    advance_to(range_.to_ns);
    if (piece_.range.to_ns > piece_.range.from_ns) visit_.piece(piece_.use, piece_.range);
    return has_states;
  }

 private:
  struct OpenZone {
    Nanos end_ns;
    NodeId path;
  };
  enum Priority { kPauses, kLockWaits, kThreadStates, kPriorities };

  void claim_pauses() {
    const ProcessId process = evidence_.catalog[window_.track].process;
    for (const Pause& pause : evidence_.events.pauses(process, range_)) {
      const bool is_own = pause.track == window_.track;
      // The question why a pause was long is about the zones inside it.
      const bool holds_the_zone = is_own && window_.depth && pause.start_ns <= range_.from_ns &&
                                  pause.end_ns >= range_.to_ns;
      const bool is_stopped =
          pause.stops_process && evidence_.catalog[window_.track].kind != TrackKind::kGpu;
      if (holds_the_zone || !(is_own || is_stopped)) continue;
      claims_[kPauses].add(pause.start_ns, pause.end_ns,
                           {CauseKind::kPause, raw(evidence_.names[raw(pause.site)])});
    }
  }

  void claim_lock_waits() {
    for (const LockEvent& event : evidence_.events.lock_events(window_.track, range_)) {
      if (!event.is_wait()) continue;
      claims_[kLockWaits].add(event.start_ns, event.end_ns, {CauseKind::kLock, raw(event.lock)});
    }
  }

  bool claim_thread_states() {
    const std::vector<ThreadSlice> slices = evidence_.events.slices(window_.track, range_);
    for (const ThreadSlice& slice : slices) {
      if (slice.state == ThreadState::kRunning) continue;
      const bool is_preempted = slice.state == ThreadState::kPreempted;
      claims_[kThreadStates].add(slice.start_ns, slice.end_ns,
                                 {is_preempted ? CauseKind::kPreempted : CauseKind::kSleep});
    }
    return !slices.empty();
  }

  void enter(const store::Zone& zone) {
    const std::uint32_t base_depth = window_.depth.value_or(0);
    if (zone.depth < base_depth || zone.depth - base_depth > open_.size()) return;
    leave_to_depth(zone.depth - base_depth);
    const Nanos limit_ns = open_.empty() ? range_.to_ns : open_.back().end_ns;
    advance_to(std::min(zone.start_ns, limit_ns));
    const Nanos end_ns = std::min(saturating_add(zone.start_ns, zone.duration_ns), limit_ns);
    const NodeId parent = open_.empty() ? store::CallTree::kRoot : open_.back().path;
    open_.push_back({end_ns, evidence_.paths.child(parent, evidence_.names[raw(zone.site)])});
    visit_.zone(zone, open_.back().path, std::max<Nanos>(end_ns - piece_.range.to_ns, 0));
  }

  void leave_to_depth(std::size_t depth) {
    for (; open_.size() > depth; open_.pop_back()) advance_to(open_.back().end_ns);
  }

  // What the innermost zone does with time that nothing claims, or in which the thread sleeps.
  Use use_in_zone(bool is_asleep) const {
    const SiteId site = open_.empty() ? kUnknownSite : evidence_.node(open_.back().path).site;
    if (site == kUnknownSite) return {is_asleep ? CauseKind::kSleep : CauseKind::kUnknown};
    const SiteRole role = evidence_.catalog[site].role;
    if (is_asleep || role == SiteRole::kIdle || role == SiteRole::kStall) {
      return {CauseKind::kSleep, raw(site)};
    }
    return {CauseKind::kZone, open_.back().path};
  }

  void advance_to(Nanos time_ns) {
    while (piece_.range.to_ns < time_ns) {
      const Nanos now_ns = piece_.range.to_ns;
      Nanos until_ns = time_ns;
      const Claim* winner = nullptr;
      for (std::size_t priority = 0; priority < kPriorities && winner == nullptr; ++priority) {
        const Claim* claim = claims_[priority].from(now_ns);
        if (claim == nullptr) continue;
        if (claim->range.from_ns <= now_ns) winner = claim;
        until_ns = std::min(until_ns, winner ? claim->range.to_ns : claim->range.from_ns);
      }
      const bool is_asleep = winner != nullptr && winner->use.kind == CauseKind::kSleep;
      extend(winner == nullptr || is_asleep ? use_in_zone(is_asleep) : winner->use, until_ns);
    }
  }

  void extend(Use use, Nanos until_ns) {
    if (use != piece_.use) {
      if (piece_.range.to_ns > piece_.range.from_ns) visit_.piece(piece_.use, piece_.range);
      piece_ = {{piece_.range.to_ns}, use};
    }
    piece_.range.to_ns = until_ns;
  }

  Evidence& evidence_;
  const Place& window_;
  TimeRange range_;
  const PartitionVisitor& visit_;
  std::array<Claims, kPriorities> claims_;
  std::vector<OpenZone> open_;
  Claim piece_;  // The latest. It ends where the sweep has come to.
};

}  // namespace

bool partition(Evidence& evidence, const Place& window, const PartitionVisitor& visit) {
  return Sweep(evidence, window, visit).run();
}

}  // namespace tickline::analysis

#pragma once

#include <array>
#include <deque>
#include <functional>
#include <map>
#include <set>
#include <unordered_map>

#include "model/trigger.hpp"
#include "record/rotation/part_catalog.hpp"

namespace tickline::record {

// The rules of `cycles` belong to a layer that this one may not include, so they are handed in.
struct LoopCallbacks {
  std::function<bool(Nanos first_ns, Nanos last_ns)> touches_gap;
  std::function<void(TrackId track, Nanos start_ns, Nanos duration_ns, Nanos period_ns)>
      on_underrun;
};
// Takes the cycles of one loop, in order.
using LoopJudge = std::function<void(const LoopEvent& cycle)>;

struct TriggerRules {
  // These replace the program's own. The key is a set's name or full name, or "" for any set.
  std::map<std::string, Nanos> frame_budgets_ns;
  std::optional<Nanos> slow_transaction_ns;
  std::function<LoopJudge(LoopCallbacks)> judge_loop;

  std::optional<Nanos> budget_for(const FrameSet& set) const;
};

// Those of `frame_budgets_ns` that fit it, the closest first.
std::array<std::string, 3> budget_keys(const FrameSet& set);

// Finds the triggers among events as they pass.
class TriggerWatch {
 public:
  // The sink gets its warnings.
  TriggerWatch(PartCatalog& catalog, Sink& sink, TriggerRules rules)
      : catalog_(catalog), sink_(sink), rules_(std::move(rules)) {}

  // The full names of the sets that had frames and no budget.
  std::set<std::string> sets_without_budget() const;

  void add(const Frame& frame);
  void add(const LoopEvent& event);
  void add(const Step& step);
  void add(const Gap& gap);
  void add(Trigger trigger);
  void forget(ProcessId process);

  // Those since the last call, less the ones that were held off.
  std::vector<Trigger> take();

 private:
  // What is known of a transaction so far. Its steps come in any order.
  struct Progress {
    std::optional<Nanos> action_ns;  // On the main clock, as is the next.
    Nanos outcome_ns = -kMaxTime;
    TrackId track{};
    SiteId site{};
    bool has_triggered = false;
  };
  struct TraceHash {
    std::size_t operator()(TraceId trace) const { return trace.high * 31 + trace.low; }
  };
  using Traces = std::unordered_map<TraceId, Progress, TraceHash>;

  struct WatchedLoop {
    LoopJudge judge;
    TrackId track{};
  };
  struct WatchedProcess {
    std::map<Nanos, bool> is_held_from;  // The latest changes.
    std::deque<Gap> gaps;                // The latest.
    std::map<LoopId, WatchedLoop> loops;
  };

  std::string name_of(SiteId site);
  LoopJudge judge_for(LoopId loop, const WatchedProcess& process, const WatchedLoop& watched);
  Progress& progress_of(TraceId trace, Nanos main_ns, Nanos limit_ns);
  void set_held(ProcessId process, Nanos time_ns, bool is_held);
  bool is_held(const Trigger& trigger);

  PartCatalog& catalog_;
  Sink& sink_;
  TriggerRules rules_;
  std::vector<Trigger> found_;
  std::map<ProcessId, WatchedProcess> processes_;
  std::set<FrameSetId> unbudgeted_sets_;
  Traces newer_traces_;
  Traces older_traces_;
  Nanos newer_since_ns_ = -kMaxTime;
};

}  // namespace tickline::record

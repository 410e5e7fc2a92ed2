#pragma once

#include <future>
#include <mutex>

#include "record/flight/event_log.hpp"
#include "record/flight/save_plan.hpp"
#include "record/flight/trigger_watch.hpp"

namespace tickline::record {

struct FlightOptions {
  Nanos keep_ns = 0;
  Nanos after_ns = 0;
  std::size_t max_bytes = 0;
  std::size_t max_files = 0;
  TriggerRules rules;
};

// Holds the latest stretch of a recording in memory, and hands it out around each trigger.
class FlightSink final : public EventLog {
 public:
  // `save` is called on a thread of its own, for one stretch at a time. `now` reads the main clock.
  FlightSink(FlightOptions options, std::function<void(Stretch&)> save, std::function<Nanos()> now);

  // Any thread may ask for a save of the present moment.
  void request(TriggerKind kind, std::string name);
  // After the last event: saves what waits, and the end unless that is saved already.
  void finish();
  std::int64_t saves_given_up() const { return plan_.given_up(); }
  std::set<std::string> sets_without_budget() const { return watch_.sets_without_budget(); }
  // The names in the rules that fit no set.
  const std::set<std::string>& unused_budgets() const { return unused_budgets_; }

  FrameSetId add_frame_set(const FrameSet& set) override;
  void set_frame_budget(FrameSetId id, Nanos budget_ns) override;
  void add_step(const Step& step, std::span<const Attribute> attributes) override;
  void add_frame(const Frame& frame) override;
  void add_message(const Message& message, std::span<const Attribute> attributes) override;
  void add_loop_event(const LoopEvent& event) override;
  void add_gap(const Gap& gap) override;
  void end_process(ProcessId process, Nanos time_ns, End how) override;
  void poll(const std::function<void()>& tell_open) override;

 private:
  std::optional<TrackId> track_for_requests() const;
  void plan_saves();
  void plan(Trigger trigger);
  bool has_all_events(const PlannedSave& save) const;
  bool is_saving() const;
  Nanos latest_ns() const;
  void start_saving(PlannedSave save, bool is_early, const std::function<void()>& tell_open);
  void note_shortening(const PlannedSave& save, bool is_early, Stretch& stretch) const;
  void drop_old_pages();

  const FlightOptions options_;
  const std::function<void(Stretch&)> save_;
  const std::function<Nanos()> now_;
  TriggerWatch watch_;
  SavePlan plan_;
  std::set<std::string> unused_budgets_;
  std::size_t ended_processes_ = 0;
  std::optional<std::uint64_t> bytes_at_ending_;  // The logged ones, at the last exit or crash.

  // On the main clock: every later event is still held.
  Nanos dropped_until_ns_ = -kMaxTime;
  bool was_dropped_for_size_ = false;

  std::mutex requests_mutex_;
  std::vector<Trigger> requests_;  // They have no track yet, and times on the main clock.
  std::future<void> saving_;       // Last, so that it is waited for before the rest goes.
};

}  // namespace tickline::record

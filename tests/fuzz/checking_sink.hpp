#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "model/sink.hpp"

namespace tickline::fuzz {

// Aborts at a call that breaks the contract of Sink. It keeps no event, and is soon full.
class CheckingSink final : public Sink {
 public:
  // Whether events came, and no word of damage.
  bool is_sound() const { return event_count_ > 0 && !has_damage_; }

  ClockId add_clock(const Clock& clock) override;
  ProcessId add_process(const Process& process) override;
  TrackId add_track(const Track& track) override;
  SiteId add_site(const Site& site) override;
  PlotId add_plot(const Plot& plot) override;
  FrameSetId add_frame_set(const FrameSet& set) override;
  LockId add_lock(const Lock& lock) override;
  LoopId add_loop(const Loop& loop) override;
  SymbolId add_symbol(const Symbol& symbol) override;
  StackId add_stack(StackId caller, SymbolId callee) override;
  void set_group(const Group&) override {}
  TextId add_text(std::string_view text) override;

  void update_clock(ClockId id, const Clock& clock) override;
  void update_process(ProcessId id, const Process& process) override;
  void update_track(TrackId id, const Track& track) override;
  void set_frame_budget(FrameSetId id, Nanos budget_ns) override;

  void add_zone_events(TrackId track, std::span<const ZoneEvent> events) override;
  void add_zone_attributes(TrackId track, std::span<const Attribute> attributes) override;
  void set_zone_label(TrackId track, std::string_view label) override;
  void close_track(TrackId track, Nanos time_ns) override;

  void add_span(const Span& span, std::span<const Attribute> attributes) override;
  void add_step(const Step& step, std::span<const Attribute> attributes) override;
  void add_link(const Link& link) override;
  void add_plot_sample(PlotId plot, Nanos time_ns, Number value) override;
  void add_frame(const Frame& frame) override;
  void add_message(const Message& message, std::span<const Attribute> attributes) override;
  void add_lock_event(const LockEvent& event) override;
  void add_thread_slice(const ThreadSlice& slice) override;
  void add_stack_sample(const StackSample& sample) override;
  void add_allocation(const Allocation& allocation) override;
  void add_pause(const Pause& pause) override;
  void add_loop_event(const LoopEvent& event) override;

  void add_clock_probe(const ClockProbe& probe) override;
  bool add_source(std::string_view identity) override { return sources_.emplace(identity).second; }
  void add_gap(const Gap& gap) override;
  void add_warning(const Warning& warning) override;
  void add_skipped_events(std::int64_t count) override;
  void set_counter_rate(std::int64_t ticks_per_second) override;
  void mark_incomplete() override { has_damage_ = true; }
  void commit() override {}

 private:
  struct TrackState {
    TrackKind kind{};
    bool is_closed = false;
    std::size_t depth = 0;
    Nanos last_ns = -kMaxTime;
    Nanos slices_end_ns = -kMaxTime;
    std::map<std::uint32_t, Nanos> lane_ends_ns;
  };

  TrackState& state_of(TrackId track);
  void check(const Clock& clock) const;
  void note_event(Nanos start_ns, Nanos end_ns);
  void copy(std::span<const Attribute> attributes);

  std::vector<TrackState> tracks_;
  std::vector<PlotKind> plots_;
  std::set<std::string> sources_;
  std::size_t clock_count_ = 1;
  std::size_t site_count_ = 1;
  std::size_t text_count_ = 1;
  std::size_t stack_count_ = 1;
  std::size_t process_count_ = 0;
  std::size_t frame_set_count_ = 0;
  std::size_t lock_count_ = 0;
  std::size_t loop_count_ = 0;
  std::size_t symbol_count_ = 0;
  std::size_t event_count_ = 0;
  bool has_damage_ = false;
  std::string copied_;  // A sanitizer sees a bad view only if it is read.
};

}  // namespace tickline::fuzz

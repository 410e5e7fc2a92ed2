#pragma once

#include <utility>

#include "model/sink.hpp"

namespace tickline::record {

// A thread can be sampled before its first event, and then has a track already. This passes every
// call on, except that it gives that track to whoever asks for the next new one.
class TrackSharingSink final : public Sink {
 public:
  explicit TrackSharingSink(Sink& sink) : to_(sink) {}

  void offer(std::optional<TrackId> track) { offered_ = track; }

  TrackId add_track(const Track& track) override {
    const std::optional<TrackId> offered = std::exchange(offered_, std::nullopt);
    if (!offered) return to_.add_track(track);
    to_.update_track(*offered, track);
    return *offered;
  }

  ClockId add_clock(const Clock& clock) override { return to_.add_clock(clock); }
  ProcessId add_process(const Process& process) override { return to_.add_process(process); }
  SiteId add_site(const Site& site) override { return to_.add_site(site); }
  PlotId add_plot(const Plot& plot) override { return to_.add_plot(plot); }
  FrameSetId add_frame_set(const FrameSet& set) override { return to_.add_frame_set(set); }
  LockId add_lock(const Lock& lock) override { return to_.add_lock(lock); }
  SymbolId add_symbol(const Symbol& symbol) override { return to_.add_symbol(symbol); }
  StackId add_stack(StackId caller, SymbolId callee) override {
    return to_.add_stack(caller, callee);
  }
  void set_group(const Group& group) override { to_.set_group(group); }
  TextId add_text(std::string_view text) override { return to_.add_text(text); }
  void update_process(ProcessId id, const Process& process) override {
    to_.update_process(id, process);
  }
  void update_track(TrackId id, const Track& track) override { to_.update_track(id, track); }
  void set_frame_budget(FrameSetId id, Nanos budget_ns) override {
    to_.set_frame_budget(id, budget_ns);
  }
  void add_zone_events(TrackId track, std::span<const ZoneEvent> events) override {
    to_.add_zone_events(track, events);
  }
  void add_zone_attributes(TrackId track, std::span<const Attribute> attributes) override {
    to_.add_zone_attributes(track, attributes);
  }
  void set_zone_label(TrackId track, std::string_view label) override {
    to_.set_zone_label(track, label);
  }
  void close_track(TrackId track, Nanos time_ns) override { to_.close_track(track, time_ns); }
  void add_span(const Span& span, std::span<const Attribute> attributes) override {
    to_.add_span(span, attributes);
  }
  void add_link(const Link& link) override { to_.add_link(link); }
  void add_plot_sample(PlotId plot, Nanos time_ns, Number value) override {
    to_.add_plot_sample(plot, time_ns, value);
  }
  void add_frame(const Frame& frame) override { to_.add_frame(frame); }
  void add_message(const Message& message, std::span<const Attribute> attributes) override {
    to_.add_message(message, attributes);
  }
  void add_lock_event(const LockEvent& event) override { to_.add_lock_event(event); }
  void add_thread_slice(const ThreadSlice& slice) override { to_.add_thread_slice(slice); }
  void add_stack_sample(const StackSample& sample) override { to_.add_stack_sample(sample); }
  void add_allocation(const Allocation& allocation) override { to_.add_allocation(allocation); }
  void add_pause(const Pause& pause) override { to_.add_pause(pause); }
  void add_gap(const Gap& gap) override { to_.add_gap(gap); }
  void add_warning(const Warning& warning) override { to_.add_warning(warning); }
  void add_skipped_events(std::int64_t count) override { to_.add_skipped_events(count); }
  void set_counter_rate(std::int64_t ticks_per_second) override {
    to_.set_counter_rate(ticks_per_second);
  }
  void mark_incomplete() override { to_.mark_incomplete(); }
  void commit() override { to_.commit(); }

 private:
  Sink& to_;
  std::optional<TrackId> offered_;
};

}  // namespace tickline::record

#pragma once

#include <functional>
#include <vector>

#include "record/rotation/part_catalog.hpp"

namespace tickline::record {

// Cuts a recording into parts that are each whole on their own. A part is told only what its
// events refer to. A zone that is open at a cut is unfinished on both sides; anything that arrives
// whole, such as a frame or a step, goes to the part in which it ends.
class RotatingSink : public Sink {
 public:
  struct Parts {
    // Asked after each commit, if the part has events.
    std::function<bool()> is_due;
    // Finishes the current part, and gives the next.
    std::function<Sink&()> next;
  };

  RotatingSink(Sink& first, Parts parts);

  ClockId add_clock(const Clock& clock) override { return catalog_.add(clock); }
  ProcessId add_process(const Process& process) override;
  TrackId add_track(const Track& track) override;
  SiteId add_site(const Site& site) override { return catalog_.add(site); }
  PlotId add_plot(const Plot& plot) override;
  FrameSetId add_frame_set(const FrameSet& set) override { return catalog_.add(set); }
  LockId add_lock(const Lock& lock) override { return catalog_.add(lock); }
  LoopId add_loop(const Loop& loop) override { return catalog_.add(loop); }
  SymbolId add_symbol(const Symbol& symbol) override { return catalog_.add(symbol); }
  StackId add_stack(StackId caller, SymbolId callee) override {
    return catalog_.add(caller, callee);
  }
  void set_group(const Group& group) override { catalog_.set(group); }
  TextId add_text(std::string_view text) override { return catalog_.add_text(text); }

  void update_clock(ClockId id, const Clock& clock) override { catalog_.update(id, clock); }
  void update_process(ProcessId id, const Process& process) override {
    catalog_.update(id, process);
  }
  void update_track(TrackId id, const Track& track) override { catalog_.update(id, track); }
  void set_frame_budget(FrameSetId id, Nanos budget_ns) override { catalog_.update(id, budget_ns); }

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

  void add_clock_probe(const ClockProbe& probe) override { catalog_.add(probe); }
  bool add_source(std::string_view identity) override { return part().add_source(identity); }
  void add_gap(const Gap& gap) override;
  void add_warning(const Warning& warning) override { part().add_warning(warning); }
  void add_skipped_events(std::int64_t count) override { part().add_skipped_events(count); }
  void set_counter_rate(std::int64_t ticks_per_second) override;
  void mark_incomplete() override { part().mark_incomplete(); }
  // May be called without news, so that a part can end on time.
  void commit() override;

 private:
  struct Stack {
    std::vector<ZoneEvent> open;
    std::size_t carried_depth = 0;  // So many of them began in an earlier part.
    bool is_told = true;            // This part knows of those.
    Nanos last_ns = -kMaxTime;
    Nanos cut_ns = -kMaxTime;
  };

  // A stat that holds its value over frames without a sample.
  struct KeptStat {
    std::optional<Number> value;
    bool is_told = false;
  };

  Sink& part() { return catalog_.part(); }
  Sink& part_for_event();
  // Opens the zones that the track has carried over, no later than this time.
  TrackId resume(TrackId track, Nanos time_ns);
  void rotate();

  PartCatalog catalog_;
  Parts parts_;
  std::vector<Stack> stacks_;
  std::vector<Nanos> latest_ns_;  // Of each process's zones.
  std::map<FrameSetId, std::map<PlotId, KeptStat>> kept_stats_;
  std::vector<ZoneEvent> steps_;
  std::int64_t ticks_per_second_ = 0;
  bool has_events_ = false;
};

}  // namespace tickline::record

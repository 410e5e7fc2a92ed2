#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "model/activity.hpp"
#include "model/definitions.hpp"
#include "model/events.hpp"

namespace tickline {

// See model/steps.hpp.
struct ClockProbe;
struct Step;

// Where every source of events, recorded or imported, delivers them.
//
// One thread calls at a time. Times are on the clock of their process and within ±kMaxTime; the
// earliest becomes the capture's time 0. Text is copied, and repaired if it is not UTF-8. Any call
// may throw Error (a full disk, say), after which the sink takes no more.
class Sink {
 public:
  virtual ~Sink() = default;

  virtual ClockId add_clock(const Clock& clock) = 0;
  virtual ProcessId add_process(const Process& process) = 0;
  virtual TrackId add_track(const Track& track) = 0;
  // Equal sites get one id.
  virtual SiteId add_site(const Site& site) = 0;
  virtual PlotId add_plot(const Plot& plot) = 0;
  virtual FrameSetId add_frame_set(const FrameSet& set) = 0;
  virtual LockId add_lock(const Lock& lock) = 0;
  virtual LoopId add_loop(const Loop& loop) = 0;
  // Equal symbols, and equal stacks, usually get one id.
  virtual SymbolId add_symbol(const Symbol& symbol) = 0;
  virtual StackId add_stack(StackId caller, SymbolId callee) = 0;
  // Adds it, or replaces the one of this name.
  virtual void set_group(const Group& group) = 0;
  // For a zone's label. Equal texts usually get one id.
  virtual TextId add_text(std::string_view text) = 0;

  // Replaces its fit, for all its times so far too. The main clock keeps an offset and drift of 0.
  virtual void update_clock(ClockId id, const Clock& clock) = 0;
  // These change a name, a command or a sort index.
  virtual void update_process(ProcessId id, const Process& process) = 0;
  virtual void update_track(TrackId id, const Track& track) = 0;
  virtual void set_frame_budget(FrameSetId id, Nanos budget_ns) = 0;

  // The next steps of a track's stack, in time order; their order decides nesting where times tie.
  // Batches of some hundreds are fastest. Tracks should advance roughly together.
  virtual void add_zone_events(TrackId track, std::span<const ZoneEvent> events) = 0;
  // For the track's innermost open zone. A repeated key replaces the earlier value.
  virtual void add_zone_attributes(TrackId track, std::span<const Attribute> attributes) = 0;
  // Gives the track's innermost open zone a new label.
  virtual void set_zone_label(TrackId track, std::string_view label) = 0;
  // No more will come on this track. Zones that are still open are cut at this time.
  virtual void close_track(TrackId track, Nanos time_ns) = 0;

  // These come in any order, best roughly that of time.
  virtual void add_span(const Span& span, std::span<const Attribute> attributes) = 0;
  // It counts as a span too, in a lane that the sink chooses.
  virtual void add_step(const Step& step, std::span<const Attribute> attributes) = 0;
  virtual void add_link(const Link& link) = 0;
  virtual void add_plot_sample(PlotId plot, Nanos time_ns, Number value) = 0;
  virtual void add_frame(const Frame& frame) = 0;
  virtual void add_message(const Message& message, std::span<const Attribute> attributes) = 0;
  virtual void add_lock_event(const LockEvent& event) = 0;
  // Slices do not move the capture's start or end.
  virtual void add_thread_slice(const ThreadSlice& slice) = 0;
  virtual void add_stack_sample(const StackSample& sample) = 0;
  virtual void add_allocation(const Allocation& allocation) = 0;
  virtual void add_pause(const Pause& pause) = 0;
  virtual void add_loop_event(const LoopEvent& event) = 0;

  // Kept so that the clocks can be fitted again when captures are joined.
  virtual void add_clock_probe(const ClockProbe& probe) = 0;
  // Notes that the events of a source are here, so that a later join takes them once. The identity
  // is printable text. Returns false if it was known already.
  virtual bool add_source(std::string_view identity) = 0;

  virtual void add_gap(const Gap& gap) = 0;
  // Counts add up by code, and the first few messages stay. Write them to suit any count.
  virtual void add_warning(const Warning& warning) = 0;
  // Counts events of the input that could not be used.
  virtual void add_skipped_events(std::int64_t count) = 0;
  // Of the CPU's counter, if the times came from it: with this they can be shown as cycles.
  virtual void set_counter_rate(std::int64_t ticks_per_second) = 0;
  // The input was cut off.
  virtual void mark_incomplete() = 0;

  // Makes everything so far survive a crash of this process, and visible to readers.
  virtual void commit() = 0;
};

}  // namespace tickline

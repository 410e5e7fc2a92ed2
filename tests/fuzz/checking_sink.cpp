#include "fuzz/checking_sink.hpp"

#include <utility>

#include "fuzz/target.hpp"
#include "model/error.hpp"
#include "model/steps.hpp"
#include "store/clock_mapping.hpp"

namespace tickline::fuzz {
namespace {

// One record can stand for a very deep stack, and the time is better spent on other inputs.
constexpr std::size_t kMaxEvents = 20'000;

template <typename Id>
void require_known(Id id, std::size_t count) {
  require(raw(id) < count, "an id refers to nothing");
}

template <typename Id>
void require_known(std::optional<Id> id, std::size_t count) {
  if (id) require_known(*id, count);
}

void require_time(Nanos time_ns) {
  require(time_ns >= -kMaxTime && time_ns <= kMaxTime, "a time is out of range");
}

template <typename Id>
Id next_id(std::size_t& count) {
  return static_cast<Id>(count++);
}

}  // namespace

CheckingSink::TrackState& CheckingSink::state_of(TrackId track) {
  require_known(track, tracks_.size());
  return tracks_[raw(track)];
}

void CheckingSink::check(const Clock& clock) const {
  require_known(clock.anchor, clock_count_);
  require(store::is_plausible(clock) && clock.error_ns >= 0, "a clock's fit makes no sense");
}

void CheckingSink::note_event(Nanos start_ns, Nanos end_ns) {
  require_time(start_ns);
  require_time(end_ns);
  require(start_ns <= end_ns, "an event ends before it starts");
  if (++event_count_ > kMaxEvents) throw Error("the sink is full");
}

void CheckingSink::copy(std::span<const Attribute> attributes) {
  for (const Attribute& attribute : attributes) {
    copied_ = attribute.key;
    if (const auto* text = std::get_if<std::string_view>(&attribute.value)) copied_ = *text;
  }
}

ClockId CheckingSink::add_clock(const Clock& clock) {
  check(clock);
  return next_id<ClockId>(clock_count_);
}

ProcessId CheckingSink::add_process(const Process& process) {
  require_known(process.clock, clock_count_);
  return next_id<ProcessId>(process_count_);
}

TrackId CheckingSink::add_track(const Track& track) {
  require_known(track.process, process_count_);
  require_known(track.parent, tracks_.size());
  require(track.kind <= TrackKind::kSteps, "a track is of no kind");
  tracks_.push_back({track.kind});
  return static_cast<TrackId>(tracks_.size() - 1);
}

SiteId CheckingSink::add_site(const Site& site) {
  require(site.role <= SiteRole::kPause, "a site has no role");
  return next_id<SiteId>(site_count_);
}

PlotId CheckingSink::add_plot(const Plot& plot) {
  require_known(plot.process, process_count_);
  require_known(plot.frame_set, frame_set_count_);
  require_known(plot.partner, plots_.size());
  require(plot.kind <= PlotKind::kProcessors && plot.unit <= PlotUnit::kTimecode,
          "a plot is of no kind or unit");
  plots_.push_back(plot.kind);
  return static_cast<PlotId>(plots_.size() - 1);
}

FrameSetId CheckingSink::add_frame_set(const FrameSet& set) {
  require_known(set.process, process_count_);
  const auto id = next_id<FrameSetId>(frame_set_count_);
  set_frame_budget(id, set.budget_ns);
  return id;
}

LockId CheckingSink::add_lock(const Lock& lock) {
  require_known(lock.process, process_count_);
  return next_id<LockId>(lock_count_);
}

LoopId CheckingSink::add_loop(const Loop& loop) {
  require_known(loop.process, process_count_);
  require_known(loop.site, site_count_);
  require_known(loop.intervals, plots_.size());
  return next_id<LoopId>(loop_count_);
}

SymbolId CheckingSink::add_symbol(const Symbol& symbol) {
  require(!symbol.function.empty(), "a symbol has no name");
  return next_id<SymbolId>(symbol_count_);
}

StackId CheckingSink::add_stack(StackId caller, SymbolId callee) {
  require_known(caller, stack_count_);
  require_known(callee, symbol_count_);
  return next_id<StackId>(stack_count_);
}

TextId CheckingSink::add_text(std::string_view text) {
  copied_ = text;
  return next_id<TextId>(text_count_);
}

void CheckingSink::update_clock(ClockId id, const Clock& clock) {
  require_known(id, clock_count_);
  require(id != kMainClock || (clock.offset_ns == 0 && clock.drift == 0), "the main clock moved");
  check(clock);
}

void CheckingSink::update_process(ProcessId id, const Process&) {
  require_known(id, process_count_);
}

void CheckingSink::update_track(TrackId id, const Track&) {
  state_of(id);
}

void CheckingSink::set_frame_budget(FrameSetId id, Nanos budget_ns) {
  require_known(id, frame_set_count_);
  require(budget_ns >= 0 && budget_ns <= kMaxTime, "a budget is out of range");
}

void CheckingSink::add_zone_events(TrackId track, std::span<const ZoneEvent> events) {
  TrackState& state = state_of(track);
  for (const ZoneEvent& event : events) {
    require(!state.is_closed, "a closed track has a zone");
    note_event(std::exchange(state.last_ns, event.time_ns), event.time_ns);
    if (event.is_begin()) {
      require_known(event.site, site_count_);
      require_known(event.label, text_count_);
      ++state.depth;
    } else {
      require(state.depth-- > 0, "an end has no begin");
    }
  }
}

void CheckingSink::add_zone_attributes(TrackId track, std::span<const Attribute> attributes) {
  require(state_of(track).depth > 0, "attributes have no open zone");
  copy(attributes);
}

void CheckingSink::set_zone_label(TrackId track, std::string_view label) {
  require(state_of(track).depth > 0, "a label has no open zone");
  copied_ = label;
}

void CheckingSink::close_track(TrackId track, Nanos time_ns) {
  require_time(time_ns);
  TrackState& state = state_of(track);
  state.is_closed = true;
  state.depth = 0;
}

void CheckingSink::add_span(const Span& span, std::span<const Attribute> attributes) {
  require_known(span.site, site_count_);
  Nanos& end_ns = state_of(span.track).lane_ends_ns.try_emplace(span.lane, -kMaxTime).first->second;
  require(std::exchange(end_ns, span.end_ns) <= span.start_ns, "the spans of a lane overlap");
  copy(attributes);
  note_event(span.start_ns, span.end_ns);
}

void CheckingSink::add_step(const Step& step, std::span<const Attribute> attributes) {
  require_known(step.site, site_count_);
  require(step.trace != TraceId{} && step.id != 0, "a step lacks an id");
  require(state_of(step.track).kind == TrackKind::kSteps, "a step is on another's track");
  require(step.kind <= StepKind::kServe && raw(step.category) < kCategoryCount &&
              step.awaited <= Awaited::kUnknown,
          "a step is of no kind");
  copy(attributes);
  note_event(step.start_ns, step.end_ns);
}

void CheckingSink::add_link(const Link& link) {
  require_known(link.site, site_count_);
  for (const LinkEnd& end : {link.from, link.to}) {
    state_of(end.track);
    note_event(end.time_ns, end.time_ns);
  }
}

void CheckingSink::add_plot_sample(PlotId plot, Nanos time_ns, Number) {
  require_known(plot, plots_.size());
  note_event(time_ns, time_ns);
}

void CheckingSink::add_frame(const Frame& frame) {
  require_known(frame.set, frame_set_count_);
  require_known(frame.track, tracks_.size());
  require(frame.index >= 0, "a frame's index is negative");
  note_event(frame.start_ns, saturating_add(frame.start_ns, frame.duration_ns));
}

void CheckingSink::add_message(const Message& message, std::span<const Attribute> attributes) {
  state_of(message.track);
  require_known(message.site, site_count_);
  require(message.severity <= Severity::kError, "a message has no severity");
  copied_.assign(message.path).append(message.text);
  copy(attributes);
  note_event(message.time_ns, message.time_ns);
}

void CheckingSink::add_lock_event(const LockEvent& event) {
  state_of(event.track);
  require_known(event.lock, lock_count_);
  note_event(event.start_ns, event.end_ns);
}

void CheckingSink::add_thread_slice(const ThreadSlice& slice) {
  require(std::exchange(state_of(slice.track).slices_end_ns, slice.end_ns) <= slice.start_ns,
          "a thread's slices overlap");
  note_event(slice.start_ns, slice.end_ns);
}

void CheckingSink::add_stack_sample(const StackSample& sample) {
  state_of(sample.track);
  require_known(sample.stack, stack_count_);
  require(sample.cpu_ns >= 0 && sample.page_faults >= 0, "a sample is negative");
  note_event(sample.time_ns, sample.time_ns);
}

void CheckingSink::add_allocation(const Allocation& allocation) {
  state_of(allocation.track);
  require_known(allocation.site, site_count_);
  require_known(allocation.pool, plots_.size());
  require(plots_[raw(allocation.pool)] == PlotKind::kPool, "an allocation has no pool");
  note_event(allocation.time_ns, allocation.time_ns);
}

void CheckingSink::add_pause(const Pause& pause) {
  state_of(pause.track);
  require_known(pause.site, site_count_);
  note_event(pause.start_ns, pause.end_ns);
}

void CheckingSink::add_loop_event(const LoopEvent& event) {
  state_of(event.track);
  require_known(event.loop, loop_count_);
  require(event.value_ns >= 0 && event.value_ns <= kMaxTime, "a period is out of range");
  note_event(event.start_ns, event.end_ns);
}

void CheckingSink::add_clock_probe(const ClockProbe& probe) {
  note_event(probe.sent_ns, probe.returned_ns);
  note_event(probe.received_ns, probe.answered_ns);
}

void CheckingSink::add_gap(const Gap& gap) {
  require_known(gap.process, process_count_);
  require_known(gap.track, tracks_.size());
  require(gap.dropped_events >= 0 && gap.reason <= GapReason::kNotReceived, "a gap makes no sense");
  note_event(gap.start_ns, gap.end_ns);
}

void CheckingSink::add_warning(const Warning& warning) {
  require(warning.count >= 0, "a warning's count is negative");
  has_damage_ = has_damage_ || warning.code.starts_with("damaged");
}

void CheckingSink::add_skipped_events(std::int64_t count) {
  require(count >= 0, "a count of skipped events is negative");
  has_damage_ = has_damage_ || count > 0;
}

void CheckingSink::set_counter_rate(std::int64_t ticks_per_second) {
  require(ticks_per_second >= 0, "the counter runs backwards");
}

}  // namespace tickline::fuzz

#include "support/memory_sink.hpp"

#include <algorithm>
#include <stdexcept>

namespace tickline::test {
namespace {

void require(bool holds, const char* contract) {
  if (!holds) throw std::logic_error(std::string("Sink contract broken: ") + contract);
}

void require_time(Nanos time_ns) {
  require(time_ns >= -kMaxTime && time_ns <= kMaxTime, "a time is out of range");
}

template <typename Id, typename Item>
Id append(std::vector<Item>& items, const Item& item) {
  items.push_back(item);
  return static_cast<Id>(items.size() - 1);
}

void merge(MemorySink::Attributes& into, std::span<const Attribute> attributes) {
  for (const Attribute& attribute : attributes) {
    auto& stored = into[std::string(attribute.key)];
    std::visit(
        [&](auto value) {
          if constexpr (std::is_same_v<decltype(value), std::string_view>) {
            stored = std::string(value);
          } else {
            stored = value;
          }
        },
        attribute.value);
  }
}

}  // namespace

ClockId MemorySink::add_clock(const Clock& clock) {
  return append<ClockId>(clocks, clock);
}

ProcessId MemorySink::add_process(const Process& process) {
  return append<ProcessId>(processes, process);
}

TrackId MemorySink::add_track(const Track& track) {
  require(raw(track.process) < processes.size(), "a track's process is unknown");
  stacks_.emplace_back();
  return append<TrackId>(tracks, track);
}

SiteId MemorySink::add_site(const Site& site) {
  const auto [entry, added] = site_ids_.try_emplace(
      {site.name, site.path, site.group, site.category, site.file, site.function,
       std::to_string(site.line), std::to_string(raw(site.role))});
  if (added) entry->second = append<SiteId>(sites, site);
  return entry->second;
}

PlotId MemorySink::add_plot(const Plot& plot) {
  return append<PlotId>(plots, plot);
}

FrameSetId MemorySink::add_frame_set(const FrameSet& set) {
  return append<FrameSetId>(frame_sets, set);
}

TextId MemorySink::add_text(std::string_view text) {
  return append<TextId>(texts, std::string(text));
}

void MemorySink::update_process(ProcessId id, const Process& process) {
  processes.at(raw(id)) = process;
}

void MemorySink::update_track(TrackId id, const Track& track) {
  tracks.at(raw(id)) = track;
}

void MemorySink::add_zone_events(TrackId track, std::span<const ZoneEvent> events) {
  Stack& stack = stacks_.at(raw(track));
  for (const ZoneEvent& event : events) {
    require_time(event.time_ns);
    require(!stack.closed, "the track is closed");
    require(event.time_ns >= stack.last_ns, "a track's time runs backwards");
    stack.last_ns = event.time_ns;
    if (event.is_begin()) {
      zones.push_back({
          .track = track,
          .site = event.site,
          .name = sites.at(raw(event.site)).name,
          .label = texts.at(raw(event.label)),
          .depth = static_cast<std::uint32_t>(stack.open.size()),
          .parent = stack.open.empty() ? -1 : static_cast<std::ptrdiff_t>(stack.open.back()),
          .start_ns = event.time_ns,
      });
      stack.open.push_back(zones.size() - 1);
      continue;
    }
    require(!stack.open.empty(), "an end has no begin");
    Zone& zone = zones[stack.open.back()];
    stack.open.pop_back();
    zone.duration_ns = event.time_ns - zone.start_ns;
    zone.self_ns += zone.duration_ns;
    zone.open = false;
    zone.finished = event.site == ZoneEvent::kEnd && zone.site != kUnknownSite;
    if (zone.parent >= 0) zones[zone.parent].self_ns -= zone.duration_ns;
  }
}

void MemorySink::add_zone_attributes(TrackId track, std::span<const Attribute> attributes) {
  const Stack& stack = stacks_.at(raw(track));
  require(!stack.open.empty(), "attributes have no open zone");
  merge(zones[stack.open.back()].attributes, attributes);
}

void MemorySink::close_track(TrackId track, Nanos time_ns) {
  Stack& stack = stacks_.at(raw(track));
  const std::vector cuts(stack.open.size(), ZoneEvent::cut(std::max(time_ns, stack.last_ns)));
  add_zone_events(track, cuts);
  stack.closed = true;
}

void MemorySink::add_span(const Span& span, std::span<const Attribute> attributes) {
  require_time(span.start_ns);
  require_time(span.end_ns);
  require(span.start_ns <= span.end_ns, "a span ends before it starts");
  Nanos& lane_end_ns =
      stacks_.at(raw(span.track)).lane_ends_ns.try_emplace(span.lane, -kMaxTime).first->second;
  require(lane_end_ns <= span.start_ns, "the spans of a lane overlap");
  lane_end_ns = span.end_ns;
  spans.push_back({span, {}});
  merge(spans.back().attributes, attributes);
}

void MemorySink::add_step(const Step& step, std::span<const Attribute> attributes) {
  require_time(step.start_ns);
  require_time(step.end_ns);
  require(step.start_ns <= step.end_ns, "a step ends before it starts");
  require(step.trace != TraceId{} && step.id != 0, "a step lacks an id");
  require(tracks.at(raw(step.track)).kind == TrackKind::kSteps, "a step is on another's track");
  steps.push_back({step, {}});
  merge(steps.back().attributes, attributes);
}

void MemorySink::update_clock(ClockId id, const Clock& clock) {
  require(id != kMainClock || (clock.offset_ns == 0 && clock.drift == 0), "the main clock moved");
  clocks.at(raw(id)) = clock;
}

void MemorySink::add_link(const Link& link) {
  links.push_back(link);
}

void MemorySink::add_plot_sample(PlotId plot, Nanos time_ns, Number value) {
  require_time(time_ns);
  require(raw(plot) < plots.size(), "a sample's plot is unknown");
  samples.push_back({plot, time_ns, value});
}

void MemorySink::add_frame(const Frame& frame) {
  require_time(frame.start_ns);
  require(frame.duration_ns >= 0, "a frame ends before it starts");
  frames.push_back(frame);
}

void MemorySink::add_message(const Message& message, std::span<const Attribute> attributes) {
  require_time(message.time_ns);
  require(raw(message.track) < tracks.size(), "a message's track is unknown");
  messages.push_back({message.track, message.time_ns, message.severity, message.is_marker,
                      std::string(message.path), std::string(message.text), message.site});
  merge(messages.back().attributes, attributes);
}

LockId MemorySink::add_lock(const Lock& lock) {
  return append<LockId>(locks, lock);
}

SymbolId MemorySink::add_symbol(const Symbol& symbol) {
  require(!symbol.function.empty(), "a symbol has no name");
  return append<SymbolId>(symbols, symbol);
}

StackId MemorySink::add_stack(StackId caller, SymbolId callee) {
  std::vector<SymbolId> stack = call_stacks.at(raw(caller));
  stack.push_back(callee);
  return append<StackId>(call_stacks, stack);
}

void MemorySink::set_frame_budget(FrameSetId id, Nanos budget_ns) {
  frame_sets.at(raw(id)).budget_ns = budget_ns;
}

void MemorySink::set_zone_label(TrackId track, std::string_view label) {
  const Stack& stack = stacks_.at(raw(track));
  require(!stack.open.empty(), "a label has no open zone");
  zones[stack.open.back()].label = label;
}

void MemorySink::add_lock_event(const LockEvent& event) {
  require(raw(event.lock) < locks.size(), "an event's lock is unknown");
  require(event.start_ns <= event.end_ns, "a lock event ends before it starts");
  lock_events.push_back(event);
}

void MemorySink::add_thread_slice(const ThreadSlice& slice) {
  Nanos& end_ns = stacks_.at(raw(slice.track)).slices_end_ns;
  require(end_ns <= slice.start_ns && slice.start_ns <= slice.end_ns, "a thread's slices overlap");
  end_ns = slice.end_ns;
  thread_slices.push_back(slice);
}

void MemorySink::add_stack_sample(const StackSample& sample) {
  require(raw(sample.track) < tracks.size() && raw(sample.stack) < call_stacks.size(),
          "a sample's track or stack is unknown");
  stack_samples.push_back(sample);
}

void MemorySink::add_allocation(const Allocation& allocation) {
  require(plots.at(raw(allocation.pool)).kind == PlotKind::kPool, "an allocation has no pool");
  allocations.push_back(allocation);
}

void MemorySink::add_pause(const Pause& pause) {
  require(pause.start_ns <= pause.end_ns, "a pause ends before it starts");
  pauses.push_back(pause);
}

LoopId MemorySink::add_loop(const Loop& loop) {
  return append<LoopId>(loops, loop);
}

void MemorySink::add_loop_event(const LoopEvent& event) {
  require(raw(event.loop) < loops.size(), "an event's loop is unknown");
  require(event.start_ns <= event.end_ns, "a cycle ends before it starts");
  loop_events.push_back(event);
}

void MemorySink::add_gap(const Gap& gap) {
  require(gap.start_ns <= gap.end_ns, "a gap ends before it starts");
  gaps.push_back(gap);
}

void MemorySink::add_warning(const Warning& warning) {
  const auto [entry, added] = warnings.try_emplace(warning.code, warning);
  if (!added) entry->second.count += warning.count;
}

}  // namespace tickline::test

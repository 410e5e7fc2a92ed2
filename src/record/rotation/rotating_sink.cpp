#include "record/rotation/rotating_sink.hpp"

#include <algorithm>
#include <utility>

namespace tickline::record {

RotatingSink::RotatingSink(Sink& first, Parts parts) : catalog_(first), parts_(std::move(parts)) {}

Sink& RotatingSink::part_for_event() {
  has_events_ = true;
  return part();
}

ProcessId RotatingSink::add_process(const Process& process) {
  latest_ns_.push_back(-kMaxTime);
  return catalog_.add(process);
}

TrackId RotatingSink::add_track(const Track& track) {
  stacks_.emplace_back();
  return catalog_.add(track);
}

PlotId RotatingSink::add_plot(const Plot& plot) {
  const PlotId id = catalog_.add(plot);
  if (is_kept(plot.kind) && plot.frame_set) kept_stats_[*plot.frame_set].try_emplace(id);
  return id;
}

TrackId RotatingSink::resume(TrackId track, Nanos time_ns) {
  Stack& stack = stacks_[raw(track)];
  const TrackId in_part = catalog_(track);
  if (std::exchange(stack.is_told, true)) return in_part;
  stack.last_ns = std::min(stack.cut_ns, time_ns);
  steps_.clear();
  for (const ZoneEvent& zone : stack.open)
    steps_.push_back(ZoneEvent::begin(stack.last_ns, catalog_(zone.site), catalog_(zone.label)));
  part().add_zone_events(in_part, steps_);
  return in_part;
}

void RotatingSink::add_zone_events(TrackId track, std::span<const ZoneEvent> events) {
  if (events.empty()) return;
  const TrackId in_part = resume(track, events.front().time_ns);
  Stack& stack = stacks_[raw(track)];
  steps_.assign(events.begin(), events.end());
  for (ZoneEvent& step : steps_) {
    step.time_ns = stack.last_ns = std::max(step.time_ns, stack.last_ns);
    if (step.is_begin()) {
      stack.open.push_back(step);
      step.site = catalog_(step.site);
      step.label = catalog_(step.label);
    } else if (!stack.open.empty()) {
      stack.open.pop_back();
      if (stack.open.size() >= stack.carried_depth) continue;
      stack.carried_depth = stack.open.size();
      step.site = ZoneEvent::kCut;
    }
  }
  Nanos& latest_ns = latest_ns_[raw(catalog_.process_of(track))];
  latest_ns = std::max(latest_ns, stack.last_ns);
  part_for_event().add_zone_events(in_part, steps_);
}

void RotatingSink::add_zone_attributes(TrackId track, std::span<const Attribute> attributes) {
  part_for_event().add_zone_attributes(resume(track, stacks_[raw(track)].last_ns), attributes);
}

void RotatingSink::set_zone_label(TrackId track, std::string_view label) {
  part_for_event().set_zone_label(resume(track, stacks_[raw(track)].last_ns), label);
}

void RotatingSink::close_track(TrackId track, Nanos time_ns) {
  Stack& stack = stacks_[raw(track)];
  if (!stack.open.empty() || catalog_.is_in_part(track))
    part().close_track(resume(track, time_ns), time_ns);
  stack = {};
}

void RotatingSink::add_span(const Span& span, std::span<const Attribute> attributes) {
  part_for_event().add_span(catalog_.with_ids(span, &Span::track, &Span::site), attributes);
}

void RotatingSink::add_step(const Step& step, std::span<const Attribute> attributes) {
  part_for_event().add_step(catalog_.with_ids(step, &Step::track, &Step::site), attributes);
}

void RotatingSink::add_link(const Link& link) {
  part_for_event().add_link({catalog_(link.site), catalog_.with_ids(link.from, &LinkEnd::track),
                             catalog_.with_ids(link.to, &LinkEnd::track)});
}

void RotatingSink::add_plot_sample(PlotId plot, Nanos time_ns, Number value) {
  if (const Plot& known = catalog_.plot(plot); is_kept(known.kind) && known.frame_set)
    kept_stats_[*known.frame_set][plot] = {value, true};
  part_for_event().add_plot_sample(catalog_(plot), time_ns, value);
}

void RotatingSink::add_frame(const Frame& frame) {
  for (auto& [plot, stat] : kept_stats_[frame.set]) {
    if (stat.value && !std::exchange(stat.is_told, true))
      part().add_plot_sample(catalog_(plot), frame.start_ns, stat.value.value_or(0));
  }
  part_for_event().add_frame(catalog_.with_ids(frame, &Frame::set, &Frame::track));
}

void RotatingSink::add_message(const Message& message, std::span<const Attribute> attributes) {
  part_for_event().add_message(catalog_.with_ids(message, &Message::track, &Message::site),
                               attributes);
}

void RotatingSink::add_lock_event(const LockEvent& event) {
  part_for_event().add_lock_event(catalog_.with_ids(event, &LockEvent::track, &LockEvent::lock));
}

void RotatingSink::add_thread_slice(const ThreadSlice& slice) {
  part().add_thread_slice(catalog_.with_ids(slice, &ThreadSlice::track));
}

void RotatingSink::add_stack_sample(const StackSample& sample) {
  part_for_event().add_stack_sample(
      catalog_.with_ids(sample, &StackSample::track, &StackSample::stack));
}

void RotatingSink::add_allocation(const Allocation& allocation) {
  part_for_event().add_allocation(
      catalog_.with_ids(allocation, &Allocation::pool, &Allocation::track, &Allocation::site));
}

void RotatingSink::add_pause(const Pause& pause) {
  part_for_event().add_pause(catalog_.with_ids(pause, &Pause::track, &Pause::site));
}

void RotatingSink::add_loop_event(const LoopEvent& event) {
  part_for_event().add_loop_event(catalog_.with_ids(event, &LoopEvent::loop, &LoopEvent::track));
}

void RotatingSink::add_gap(const Gap& gap) {
  part_for_event().add_gap(catalog_.with_ids(gap, &Gap::process, &Gap::track));
}

void RotatingSink::set_counter_rate(std::int64_t ticks_per_second) {
  part().set_counter_rate(ticks_per_second_ = ticks_per_second);
}

void RotatingSink::commit() {
  part().commit();
  if (has_events_ && parts_.is_due()) rotate();
}

void RotatingSink::rotate() {
  for (std::uint32_t index = 0; index < stacks_.size(); ++index) {
    const TrackId track{index};
    Stack& stack = stacks_[index];
    if (stack.open.empty()) continue;
    stack.cut_ns = latest_ns_[raw(catalog_.process_of(track))];
    stack.carried_depth = stack.open.size();
    if (std::exchange(stack.is_told, false)) part().close_track(catalog_(track), stack.cut_ns);
  }
  catalog_.start_part(parts_.next());
  for (auto& [set, stats] : kept_stats_) {
    for (auto& [plot, stat] : stats) stat.is_told = false;
  }
  if (ticks_per_second_ != 0) part().set_counter_rate(ticks_per_second_);
  has_events_ = false;
  part().commit();
}

}  // namespace tickline::record

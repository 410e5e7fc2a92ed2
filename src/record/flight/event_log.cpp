#include "record/flight/event_log.hpp"

#include <algorithm>
#include <utility>

namespace tickline::record {
namespace {

constexpr Nanos kMaxPageAgeNs = 250'000'000;
constexpr std::size_t kMaxWarnings = 256;

}  // namespace

ProcessId EventLog::add_process(const Process& process) {
  processes_.emplace_back();
  return catalog_.add(process);
}

TrackId EventLog::add_track(const Track& track) {
  const TrackId id = catalog_.add(track);
  std::optional<TrackId>& first = processes_[raw(track.process)].first_track;
  if (!first) first = id;
  return id;
}

StackId EventLog::add_stack(StackId caller, SymbolId callee) {
  calls_.emplace_back(caller, callee);
  return StackId{static_cast<std::uint32_t>(calls_.size())};
}

PageWriter& EventLog::writer_for(ProcessId process, Nanos time_ns) {
  // Open zones do not count, or a deep stack would be copied for each of its steps.
  if (writer_.size_bytes() >= page_bytes_ + 2 * stack_bytes_) seal_page();
  const Nanos main_ns = main_time_of(catalog_.clock_of(process), time_ns);
  page_.last_ns = std::max(page_.last_ns, main_ns);
  ProcessState& state = processes_[raw(process)];
  if (state.has_hung_up && main_ns > state.latest_ns && time_ns > state.end_ns) {
    state.has_hung_up = false;
    state.end_ns = kMaxTime;
  }
  state.latest_ns = std::max(state.latest_ns, main_ns);
  state.arrival_ns = page_.arrival_ns = now_ns_;
  newest_process_ = process;
  return writer_;
}

PageWriter& EventLog::writer_for_interval(TrackId track, Nanos end_ns) {
  return open_events_ ? *open_events_ : writer_for(track, end_ns);
}

EventLog::TrackState& EventLog::enter_track(TrackId track, Nanos time_ns) {
  writer_for(track, time_ns);
  TrackState& state = tracks_[track];
  if (std::exchange(state.page, page_number_) != page_number_) {
    const std::size_t before = writer_.size_bytes();
    state.zones.write(track, writer_);
    stack_bytes_ += writer_.size_bytes() - before;
  }
  return state;
}

std::string_view EventLog::label_of(TextId id) {
  const std::optional<std::string_view> text = texts_.find(id);
  if (!text) add_warning({"labels_lost", "zones that were long held back lost their labels", 1});
  return text.value_or("");
}

void EventLog::add_zone_events(TrackId track, std::span<const ZoneEvent> events) {
  if (events.empty()) return;
  TrackState& state = enter_track(track, events.back().time_ns);
  Nanos last_ns = std::max(state.last_ns, events.front().time_ns);
  writer_.plain(LogEntry::kZones, track).number(events.size()).plain(last_ns);
  for (const ZoneEvent& event : events) {
    const Nanos time_ns = std::max(event.time_ns, last_ns);
    writer_.number(time_ns - std::exchange(last_ns, time_ns));
    if (!event.is_begin()) {
      writer_.number(event.site == ZoneEvent::kEnd ? kZoneEnd : kZoneCut);
      state.zones.pop();
      continue;
    }
    const std::string_view label = event.label == kNoText ? "" : label_of(event.label);
    writer_.number(kFirstBegin + 2 * std::uint64_t{raw(event.site)} + (label.empty() ? 0 : 1));
    if (!label.empty()) writer_.text(label);
    state.zones.push(time_ns, event.site, label);
  }
  state.last_ns = last_ns;
}

void EventLog::add_zone_attributes(TrackId track, std::span<const Attribute> attributes) {
  enter_track(track, -kMaxTime).zones.add_attributes(attributes);
  writer_.plain(LogEntry::kZoneAttributes, track).attributes(attributes).end_attributes();
}

void EventLog::set_zone_label(TrackId track, std::string_view label) {
  enter_track(track, -kMaxTime).zones.set_label(label);
  writer_.plain(LogEntry::kZoneLabel, track).text(label);
}

void EventLog::close_track(TrackId track, Nanos time_ns) {
  time_ns = std::max(time_ns, enter_track(track, time_ns).last_ns);
  writer_.plain(LogEntry::kTrackEnd, track, time_ns);
  tracks_.erase(track);
  // A trigger of the whole process goes on its first track.
  if (processes_[raw(catalog_.process_of(track))].first_track != track)
    page_.closed_tracks.push_back(track);
}

void EventLog::add_span(const Span& span, std::span<const Attribute> attributes) {
  PageWriter& writer = writer_for_interval(span.track, span.end_ns);
  writer.plain(LogEntry::kSpan, span).attributes(attributes).end_attributes();
}

void EventLog::add_step(const Step& step, std::span<const Attribute> attributes) {
  PageWriter& writer = writer_for_interval(step.track, step.end_ns);
  writer.plain(LogEntry::kStep, step).attributes(attributes).end_attributes();
}

void EventLog::add_link(const Link& link) {
  writer_for(link.to.track, link.to.time_ns).plain(LogEntry::kLink, link);
}

void EventLog::add_plot_sample(PlotId plot, Nanos time_ns, Number value) {
  const Plot& known = catalog_.plot(plot);
  PageWriter& writer = writer_for(known.process, time_ns);
  if (is_running_total(known.kind)) {
    Total& total = totals_.try_emplace(plot, Total{value, page_number_}).first->second;
    if (total.page != page_number_) writer.plain(LogEntry::kEarlierTotal, plot, total.value);
    total = {value, page_number_};
  }
  writer.plain(LogEntry::kSample, plot, time_ns, value);
}

void EventLog::add_frame(const Frame& frame) {
  writer_for(catalog_.frame_set(frame.set).process, frame.start_ns + frame.duration_ns)
      .plain(LogEntry::kFrame, frame);
}

void EventLog::add_message(const Message& message, std::span<const Attribute> attributes) {
  PageWriter& writer = writer_for(message.track, message.time_ns);
  writer.plain(LogEntry::kMessage, message).text(message.path).text(message.text);
  writer.attributes(attributes).end_attributes();
}

void EventLog::add_lock_event(const LockEvent& event) {
  writer_for_interval(event.track, event.end_ns).plain(LogEntry::kLockEvent, event);
}

void EventLog::add_thread_slice(const ThreadSlice& slice) {
  writer_for(slice.track, slice.end_ns).plain(LogEntry::kThreadSlice, slice);
}

void EventLog::add_stack_sample(const StackSample& sample) {
  symbols_.clear();
  StackSample bare = sample;
  for (; bare.stack != kNoStack; bare.stack = calls_.at(raw(bare.stack) - 1).first)
    symbols_.push_back(calls_.at(raw(bare.stack) - 1).second);
  calls_.clear();
  PageWriter& writer = writer_for(sample.track, sample.time_ns);
  writer.plain(LogEntry::kStackSample, bare).number(symbols_.size());
  std::for_each(symbols_.rbegin(), symbols_.rend(), [&](SymbolId id) { writer.number(raw(id)); });
}

void EventLog::add_allocation(const Allocation& allocation) {
  writer_for(allocation.track, allocation.time_ns).plain(LogEntry::kAllocation, allocation);
}

void EventLog::add_pause(const Pause& pause) {
  writer_for(pause.track, pause.end_ns).plain(LogEntry::kPause, pause);
}

void EventLog::add_loop_event(const LoopEvent& event) {
  writer_for(event.track, event.end_ns).plain(LogEntry::kLoopEvent, event);
}

void EventLog::add_gap(const Gap& gap) {
  writer_for(gap.process, gap.end_ns).plain(LogEntry::kGap, gap);
}

void EventLog::add_warning(const Warning& warning) {
  const bool is_full = warnings_.size() >= kMaxWarnings;
  const auto known = std::ranges::find_if(warnings_, [&](const Warning& other) {
    return other.code == warning.code && (is_full || other.message == warning.message);
  });
  if (known != warnings_.end()) {
    known->count = saturating_add(known->count, warning.count);
  } else if (warnings_.size() < 2 * kMaxWarnings) {
    warnings_.push_back(warning);
  }
}

void EventLog::end_process(ProcessId process, Nanos time_ns, End how) {
  ProcessState& state = processes_[raw(process)];
  state.end_ns = time_ns;
  state.has_hung_up = how == End::kHungUp;
  if (!state.has_hung_up) page_.ended_processes.push_back(process);
}

void EventLog::seal_page() {
  sealed_ns_ = now_ns_;
  if (writer_.size_bytes() == 0) return;
  page_.bytes = std::make_shared<const std::string>(writer_.bytes());
  held_bytes_ += writer_.size_bytes();
  pages_.push_back(std::exchange(page_, {}));
  writer_.cut_to(0);
  stack_bytes_ = 0;
  ++page_number_;
}

void EventLog::set_now(Nanos now_ns) {
  now_ns_ = now_ns;
  if (now_ns - sealed_ns_ >= kMaxPageAgeNs) seal_page();
}

void EventLog::drop_oldest_page() {
  const Page& page = pages_.front();
  for (const TrackId track : page.closed_tracks) catalog_.forget(track);
  for (const ProcessId process : page.ended_processes) {
    std::erase_if(totals_,
                  [&](const auto& total) { return catalog_.plot(total.first).process == process; });
  }
  held_bytes_ -= page.bytes->size();
  dropped_bytes_ += page.bytes->size();
  pages_.pop_front();
}

Stretch EventLog::copy_all(const std::function<void()>& tell_open) {
  PageWriter& last = open_events_.emplace();
  tell_open();
  seal_page();
  // For the tracks and totals that no page mentions any more.
  for (const auto& [track, state] : tracks_) state.zones.write(track, last);
  for (const auto& [plot, total] : totals_) last.plain(LogEntry::kEarlierTotal, plot, total.value);

  Stretch stretch{.catalog = catalog_,
                  .warnings = warnings_,
                  .skipped_events = skipped_events_,
                  .ticks_per_second = ticks_per_second_,
                  .is_incomplete = is_incomplete_};
  for (const Page& page : pages_) stretch.pages.push_back(page.bytes);
  stretch.pages.push_back(std::make_shared<const std::string>(last.bytes()));
  open_events_.reset();
  for (const ProcessState& process : processes_) stretch.process_ends_ns.push_back(process.end_ns);
  return stretch;
}

}  // namespace tickline::record

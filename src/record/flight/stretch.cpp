#include "record/flight/stretch.hpp"

#include <algorithm>
#include <utility>

#include "record/flight/zone_replay.hpp"

namespace tickline::record {
namespace {

Nanos correction_ns(const Clock& clock, Nanos time_ns) {
  const auto since_ns = static_cast<double>(saturating_subtract(time_ns, clock.reference_ns));
  return saturating_add(clock.offset_ns, static_cast<Nanos>(since_ns * clock.drift));
}

class Replay {
 public:
  Replay(Stretch& stretch, Sink& sink)
      : stretch_(stretch), catalog_(stretch.catalog), sink_(sink) {}

  void read(PageReader page) {
    while (!page.is_done()) read_entry(page);
  }

  void finish() {
    for (auto& [track, zones] : tracks_) zones.finish();
    for (auto& [plot, total] : totals_) tell_total(plot, total, kMaxTime);
  }

 private:
  // A plot whose value holds until its next sample.
  struct Total {
    std::optional<Number> earlier;  // From before the window, until it is told.
  };

  Window window_of(ProcessId process) {
    const Clock& clock = catalog_.clock_of(process);
    const Nanos to_ns = own_time_of(clock, stretch_.to_ns);
    return {own_time_of(clock, stretch_.from_ns), to_ns,
            std::min(to_ns, stretch_.process_ends_ns[raw(process)])};
  }
  Window window_of(TrackId track) { return window_of(catalog_.process_of(track)); }

  ZoneReplay& zones_of(TrackId track) {
    const auto known = tracks_.find(track);
    if (known != tracks_.end()) return known->second;
    return tracks_.try_emplace(track, catalog_, track, window_of(track)).first->second;
  }

  std::span<const Attribute> read_attributes(PageReader& page) {
    attributes_.clear();
    page.attributes(attributes_);
    return attributes_;
  }

  // Returns false if nothing is left of it.
  template <typename Event>
  static bool clip(Event& event, Window window) {
    if (event.end_ns == kMaxTime) event.end_ns = std::max(window.open_until_ns, event.start_ns);
    if (event.end_ns < window.from_ns || event.start_ns > window.to_ns) return false;
    if constexpr (requires { event.finished; }) {
      event.finished = event.finished && window.covers(event.start_ns, event.end_ns);
    }
    event.start_ns = std::max(event.start_ns, window.from_ns);
    event.end_ns = std::min(event.end_ns, window.to_ns);
    return true;
  }

  void read_entry(PageReader& page) {
    switch (const auto entry = page.plain<LogEntry>()) {
      case LogEntry::kOpenZones:
        return zones_of(page.plain<TrackId>()).read_open_zones(page);
      case LogEntry::kZones:
        return zones_of(page.plain<TrackId>()).read_zones(page, steps_);
      case LogEntry::kZoneAttributes:
      case LogEntry::kZoneLabel:
      case LogEntry::kTrackEnd:
        return read_note(entry, zones_of(page.plain<TrackId>()), page);
      case LogEntry::kEarlierTotal: {
        const auto plot = page.plain<PlotId>();
        totals_.try_emplace(plot, Total{page.plain<Number>()});
        return;
      }
      case LogEntry::kSample:
        return read_sample(page);
      case LogEntry::kSpan:
        return read_span<Span>(page, &Sink::add_span);
      case LogEntry::kStep:
        return read_span<Step>(page, &Sink::add_step);
      case LogEntry::kMessage:
        return read_message(page);
      case LogEntry::kStackSample:
        return read_stack_sample(page);
      case LogEntry::kLink:
        return add(page.plain<Link>());
      case LogEntry::kFrame:
        return add(page.plain<Frame>());
      case LogEntry::kLockEvent:
        return add(page.plain<LockEvent>());
      case LogEntry::kThreadSlice:
        return add(page.plain<ThreadSlice>());
      case LogEntry::kAllocation:
        return add(page.plain<Allocation>());
      case LogEntry::kPause:
        return add(page.plain<Pause>());
      case LogEntry::kLoopEvent:
        return add(page.plain<LoopEvent>());
      case LogEntry::kGap:
        return add(page.plain<Gap>());
    }
  }

  void read_note(LogEntry entry, ZoneReplay& zones, PageReader& page) {
    if (entry == LogEntry::kZoneAttributes) return zones.add_attributes(read_attributes(page));
    if (entry == LogEntry::kZoneLabel) return zones.set_label(page.text());
    zones.close(page.plain<Nanos>());
  }

  template <typename Event>
  void read_span(PageReader& page, void (Sink::*add_to)(const Event&, std::span<const Attribute>)) {
    auto event = page.plain<Event>();
    const std::span<const Attribute> attributes = read_attributes(page);
    if (clip(event, window_of(event.track)))
      (sink_.*add_to)(catalog_.with_ids(event, &Event::track, &Event::site), attributes);
  }

  void read_message(PageReader& page) {
    auto message = page.plain<Message>();
    message.path = page.text();
    message.text = page.text();
    const std::span<const Attribute> attributes = read_attributes(page);
    if (!window_of(message.track).covers(message.time_ns, message.time_ns)) return;
    // The triggers of other files stay plain markers. This file's own are added with their facts.
    const bool is_own_trigger = message.path == kTriggerPath &&
                                std::ranges::any_of(stretch_.triggers, [&](const Trigger& own) {
                                  return own.time_ns == message.time_ns &&
                                         own.track == message.track &&
                                         reason_of(own) == message.text;
                                });
    if (!is_own_trigger)
      sink_.add_message(catalog_.with_ids(message, &Message::track, &Message::site), attributes);
  }

  void read_stack_sample(PageReader& page) {
    auto sample = page.plain<StackSample>();
    const bool is_inside = window_of(sample.track).covers(sample.time_ns, sample.time_ns);
    for (std::uint64_t count = page.number(); count > 0; --count) {
      const SymbolId symbol{static_cast<std::uint32_t>(page.number())};
      if (is_inside) sample.stack = sink_.add_stack(sample.stack, catalog_(symbol));
    }
    if (is_inside) sink_.add_stack_sample(catalog_.with_ids(sample, &StackSample::track));
  }

  void read_sample(PageReader& page) {
    const auto id = page.plain<PlotId>();
    const auto time_ns = page.plain<Nanos>();
    const auto value = page.plain<Number>();
    const Plot& plot = catalog_.plot(id);
    const Window window = window_of(plot.process);
    const bool is_inside = window.covers(time_ns, time_ns);
    if (is_running_total(plot.kind)) {
      Total& total = totals_[id];
      if (time_ns < window.from_ns) total.earlier = value;
      if (is_inside) tell_total(id, total, time_ns);
    }
    if (is_inside) sink_.add_plot_sample(catalog_(id), time_ns, value);
  }

  // At the window's first frame or at its start, unless the next sample is there already.
  void tell_total(PlotId id, Total& total, Nanos next_sample_ns) {
    const std::optional<Number> value = std::exchange(total.earlier, std::nullopt);
    if (!value) return;
    const Plot& plot = catalog_.plot(id);
    const Window window = window_of(plot.process);
    Nanos time_ns = window.from_ns;
    if (plot.frame_set) {
      const auto first = first_frames_ns_.find(*plot.frame_set);
      time_ns = first != first_frames_ns_.end() ? first->second : kMaxTime;
    }
    if (time_ns < next_sample_ns && window.from_ns <= window.open_until_ns)
      sink_.add_plot_sample(catalog_(id), time_ns, *value);
  }

  void add(const Link& link) {
    if (!window_of(link.from.track).covers(link.from.time_ns, link.from.time_ns) ||
        !window_of(link.to.track).covers(link.to.time_ns, link.to.time_ns))
      return;
    sink_.add_link({catalog_(link.site), catalog_.with_ids(link.from, &LinkEnd::track),
                    catalog_.with_ids(link.to, &LinkEnd::track)});
  }

  void add(const Frame& frame) {
    if (!window_of(catalog_.frame_set(frame.set).process)
             .covers(frame.start_ns, frame.start_ns + frame.duration_ns))
      return;
    first_frames_ns_.try_emplace(frame.set, frame.start_ns);
    sink_.add_frame(catalog_.with_ids(frame, &Frame::set, &Frame::track));
  }

  void add(LockEvent event) {
    if (clip(event, window_of(event.track)))
      sink_.add_lock_event(catalog_.with_ids(event, &LockEvent::track, &LockEvent::lock));
  }

  void add(ThreadSlice slice) {
    if (clip(slice, window_of(slice.track)) && slice.start_ns < slice.end_ns)
      sink_.add_thread_slice(catalog_.with_ids(slice, &ThreadSlice::track));
  }

  void add(const Allocation& allocation) {
    if (!window_of(allocation.track).covers(allocation.time_ns, allocation.time_ns)) return;
    sink_.add_allocation(
        catalog_.with_ids(allocation, &Allocation::pool, &Allocation::track, &Allocation::site));
  }

  void add(Pause pause) {
    if (clip(pause, window_of(pause.track)))
      sink_.add_pause(catalog_.with_ids(pause, &Pause::track, &Pause::site));
  }

  void add(const LoopEvent& event) {
    if (window_of(event.track).covers(event.start_ns, event.end_ns))
      sink_.add_loop_event(catalog_.with_ids(event, &LoopEvent::loop, &LoopEvent::track));
  }

  void add(Gap gap) {
    if (clip(gap, window_of(gap.process)))
      sink_.add_gap(catalog_.with_ids(gap, &Gap::process, &Gap::track));
  }

  Stretch& stretch_;
  PartCatalog& catalog_;
  Sink& sink_;
  std::map<TrackId, ZoneReplay> tracks_;
  std::map<PlotId, Total> totals_;
  std::map<FrameSetId, Nanos> first_frames_ns_;
  std::vector<ZoneEvent> steps_;
  std::vector<Attribute> attributes_;
};

}  // namespace

Nanos main_time_of(const Clock& clock, Nanos time_ns) {
  return std::clamp(saturating_add(time_ns, correction_ns(clock, time_ns)), -kMaxTime, kMaxTime);
}

Nanos own_time_of(const Clock& clock, Nanos main_ns) {
  const Nanos about_ns = saturating_subtract(main_ns, clock.offset_ns);
  return std::clamp(saturating_subtract(main_ns, correction_ns(clock, about_ns)), -kMaxTime,
                    kMaxTime);
}

void write_stretch(Stretch& stretch, Sink& sink) {
  stretch.catalog.start_part(sink);
  Replay replay(stretch, sink);
  for (const std::shared_ptr<const std::string>& page : stretch.pages)
    replay.read(PageReader(*page));
  replay.finish();
  for (const Trigger& trigger : stretch.triggers)
    add_trigger(sink, stretch.catalog.with_ids(trigger, &Trigger::track));
  for (const Warning& warning : stretch.warnings) sink.add_warning(warning);
  sink.add_skipped_events(stretch.skipped_events);
  sink.set_counter_rate(stretch.ticks_per_second);
  if (stretch.is_incomplete) sink.mark_incomplete();
}

}  // namespace tickline::record

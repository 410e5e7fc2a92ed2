#include "formats/go/goroutines.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "formats/go/limits.hpp"

namespace tickline::formats::go {
namespace {

constexpr std::size_t kMaxKeptLabels = 16;
constexpr std::size_t kFullBacklogBytes = 32U << 10;
constexpr std::string_view kEnded = "ended";
constexpr std::string_view kInSystemCall = "system call";

}  // namespace

Goroutines::Goroutines(Sink& sink, Names& names, ProcessId process, Wanted wanted)
    : sink_(sink),
      process_(process),
      wanted_(wanted),
      assist_site_(names.of_runtime("GC mark assist", SiteRole::kWork).site),
      assist_work_{names.of_runtime("GC (assist)", SiteRole::kPause).site, PauseKind::kAssist} {}

Goroutines::Slot& Goroutines::slot(std::size_t processor) {
  if (processor >= slots_.size()) slots_.resize(processor + 1);
  if (!slots_[processor]) {
    const TrackId track =
        sink_.add_track({process_, TrackKind::kProcessor, "", fmt::format("P{}", processor),
                         static_cast<std::int64_t>(processor)});
    slots_[processor] = std::make_unique<Slot>(Slot{{sink_, track}});
  }
  return *slots_[processor];
}

Track Goroutines::describe(const Goroutine& goroutine) const {
  return {process_, TrackKind::kGoroutine,
          goroutine.shares_track ? "" : std::to_string(goroutine.id),
          std::string(goroutine.function.name),
          goroutine.shares_track ? INT64_MAX : static_cast<std::int64_t>(goroutine.id)};
}

void Goroutines::appear(std::size_t number, std::uint64_t id, ThreadState state, Named function,
                        Nanos since_ns) {
  if (number >= goroutines_.size()) goroutines_.resize(number + 1);
  Goroutine& goroutine = goroutines_[number];
  goroutine = {.id = id,
               .state = state,
               .shares_track = own_tracks_ >= kMaxOwnTracks,
               .since_ns = since_ns,
               .function = function,
               .backlog = Backlog(since_ns),
               .labels = std::move(goroutine.labels)};
  goroutine.labels.clear();
  if (!goroutine.shares_track) {
    ++own_tracks_;
  } else {
    sink_.add_warning({"shared_goroutine_tracks",
                       "Goroutines after the first 250,000 take turns on the tracks of their "
                       "function. Their runs on the processors still name them",
                       1});
    std::vector<FreeTrack>& free = free_tracks_[function.site];
    if (!free.empty() && free.back().since_ns <= since_ns) {
      goroutine.track = free.back().track;
      free.pop_back();
      return;
    }
  }
  goroutine.track = sink_.add_track(describe(goroutine));
}

void Goroutines::rename(std::size_t number, Named function) {
  Goroutine& goroutine = goroutines_[number];
  goroutine.function = function;
  goroutine.labels.clear();
  sink_.update_track(goroutine.track, describe(goroutine));
}

void Goroutines::run(std::size_t number, std::uint32_t processor, Nanos now_ns) {
  Goroutine& goroutine = goroutines_[number];
  // Else its first run would look like a move from processor 0.
  if (goroutine.processor == kNone) goroutine.processor = processor;
  if (goroutine.state != ThreadState::kRunning) end_slice(goroutine, now_ns);
  goroutine.state = ThreadState::kRunning;

  Slot& own = slot(processor);
  if (own.goroutine == number) return;
  release(processor, now_ns);
  leave_processor(goroutine, kInSystemCall, now_ns);
  goroutine.processor = processor;
  goroutine.is_on_processor = true;
  own.goroutine = number;
  own.track.begin_run(goroutine.function.site, now_ns);
  if (goroutine.is_assisting) own.track.begin(Layer::kAssist, assist_work_, now_ns, now_ns);
}

void Goroutines::change(std::size_t number, ThreadState state, std::string_view reason,
                        Nanos now_ns) {
  Goroutine& goroutine = goroutines_[number];
  end_slice(goroutine, now_ns);
  goroutine.state = state;
  if (state != ThreadState::kInSystemCall) leave_processor(goroutine, reason, now_ns);
}

void Goroutines::exit(std::size_t number, Nanos now_ns) {
  retire(goroutines_[number], kEnded, now_ns);
}

void Goroutines::release(std::size_t processor, Nanos now_ns) {
  if (processor >= slots_.size() || !slots_[processor]) return;
  const std::uint32_t number = slots_[processor]->goroutine;
  if (number != kNone) leave_processor(goroutines_[number], kInSystemCall, now_ns);
}

void Goroutines::end_slice(Goroutine& goroutine, Nanos now_ns) {
  if (std::exchange(goroutine.since_ns, now_ns) == now_ns || !wanted_.thread_states) return;
  const std::size_t bytes_before = goroutine.backlog.held_bytes();
  goroutine.backlog.add_slice(*goroutine.state, now_ns,
                              goroutine.processor == kNone ? 0 : goroutine.processor);
  note_growth(goroutine, bytes_before);
}

void Goroutines::leave_processor(Goroutine& goroutine, std::string_view reason, Nanos now_ns) {
  if (!std::exchange(goroutine.is_on_processor, false)) return;
  Slot& own = *slots_[goroutine.processor];
  own.goroutine = kNone;
  own.track.end_run(goroutine.function.site, label_of(goroutine, reason), now_ns);
}

TextId Goroutines::label_of(Goroutine& goroutine, std::string_view reason) {
  for (const auto& [known, label] : goroutine.labels) {
    if (known == reason.data()) return label;
  }
  label_.assign("G").append(std::to_string(goroutine.id)).append(" ");
  label_.append(goroutine.function.name).append(reason.empty() ? "" : ": ").append(reason);
  const TextId label = sink_.add_text(label_);
  if (goroutine.labels.size() < kMaxKeptLabels) goroutine.labels.emplace_back(reason.data(), label);
  return label;
}

void Goroutines::begin_worker(std::size_t number, const Work& work, Nanos now_ns) {
  const Goroutine& goroutine = goroutines_[number];
  if (!goroutine.is_on_processor) return;
  processor(goroutine.processor).begin(Layer::kWorker, work, now_ns, now_ns);
}

void Goroutines::begin_assist(std::size_t number, Nanos since_ns, Nanos now_ns) {
  Goroutine& goroutine = goroutines_[number];
  goroutine.is_assisting = true;
  goroutine.assist_zone = since_ns < now_ns ? AssistZone::kWithoutBegin : AssistZone::kWhole;
  add_event(goroutine, ZoneEvent::begin(now_ns, assist_site_));
  if (!goroutine.is_on_processor) return;
  processor(goroutine.processor).begin(Layer::kAssist, assist_work_, since_ns, now_ns);
}

void Goroutines::end_assist(std::size_t number, Nanos now_ns) {
  Goroutine& goroutine = goroutines_[number];
  goroutine.is_assisting = false;
  close_assist_zone(goroutine, true, now_ns);
  if (goroutine.is_on_processor) processor(goroutine.processor).end(Layer::kAssist, now_ns);
}

void Goroutines::close_assist_zone(Goroutine& goroutine, bool has_ended, Nanos now_ns) {
  const AssistZone zone = std::exchange(goroutine.assist_zone, AssistZone::kClosed);
  if (zone == AssistZone::kClosed) return;
  const bool is_whole = has_ended && zone == AssistZone::kWhole;
  add_event(goroutine, is_whole ? ZoneEvent::end(now_ns) : ZoneEvent::cut(now_ns));
}

void Goroutines::begin_region(std::size_t number, SiteId site, TextId label, std::uint64_t task,
                              Nanos now_ns) {
  Goroutine& goroutine = goroutines_[number];
  close_assist_zone(goroutine, false, now_ns);
  ++goroutine.open_regions;
  add_event(goroutine, ZoneEvent::begin(now_ns, site, label), task);
}

void Goroutines::end_region(std::size_t number, Nanos now_ns) {
  Goroutine& goroutine = goroutines_[number];
  close_assist_zone(goroutine, false, now_ns);
  --goroutine.open_regions;
  add_event(goroutine, ZoneEvent::end(now_ns));
}

void Goroutines::add_event(Goroutine& goroutine, ZoneEvent event, std::uint64_t task) {
  const std::size_t bytes_before = goroutine.backlog.held_bytes();
  goroutine.backlog.add_zone_event(event, task);
  note_growth(goroutine, bytes_before);
}

void Goroutines::note_growth(Goroutine& goroutine, std::size_t bytes_before) {
  if (goroutine.backlog.held_bytes() == bytes_before) return;
  backlog_bytes_ += goroutine.backlog.held_bytes() - bytes_before;
  if (goroutine.backlog.held_bytes() >= kFullBacklogBytes) deliver(goroutine);
  if (backlog_bytes_ <= kMaxBacklogBytes) return;
  // Those of at least half the average size hold at least half of the bytes.
  const std::size_t threshold = backlog_bytes_ / goroutines_.size() / 2;
  for (Goroutine& one : goroutines_) {
    if (one.backlog.held_bytes() > threshold) deliver(one);
  }
}

void Goroutines::deliver(Goroutine& goroutine) {
  backlog_bytes_ -= goroutine.backlog.held_bytes();
  goroutine.backlog.deliver(sink_, goroutine.track);
}

void Goroutines::retire(Goroutine& goroutine, std::string_view reason, Nanos now_ns) {
  end_slice(goroutine, now_ns);
  goroutine.state.reset();
  leave_processor(goroutine, reason, now_ns);
  close_assist_zone(goroutine, false, now_ns);
  for (; goroutine.open_regions > 0; --goroutine.open_regions) {
    add_event(goroutine, ZoneEvent::cut(now_ns));
  }
  deliver(goroutine);
  if (goroutine.shares_track) {
    free_tracks_[goroutine.function.site].push_back({goroutine.track, now_ns});
  } else {
    sink_.close_track(goroutine.track, now_ns);
  }
}

void Goroutines::flush() {
  for (const std::unique_ptr<Slot>& one : slots_) {
    if (one) one->track.flush();
  }
}

void Goroutines::finish(Nanos now_ns) {
  for (Goroutine& goroutine : goroutines_) {
    if (goroutine.state) retire(goroutine, {}, now_ns);
  }
  for (const std::unique_ptr<Slot>& one : slots_) {
    if (one) one->track.finish(now_ns);
  }
}

}  // namespace tickline::formats::go

#include "record/flight/flight_sink.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <utility>

namespace tickline::record {
namespace {

// Events arrive out of order by about these times: as a rule, and under load.
constexpr Nanos kUsualLagNs = 400'000'000;
constexpr Nanos kLongLagNs = 1'000'000'000;
constexpr Nanos kLongestWaitNs = 5'000'000'000;
// The time after a trigger may take this part of the memory.
constexpr std::size_t kAfterInParts = 4;

std::size_t page_bytes_for(std::size_t max_bytes) {
  return std::min<std::size_t>(max_bytes / 64, 256 << 10);
}

double seconds(Nanos from_ns, Nanos to_ns) {
  return static_cast<double>(std::max<Nanos>(to_ns - from_ns, 0)) / 1e9;
}

}  // namespace

FlightSink::FlightSink(FlightOptions options, std::function<void(Stretch&)> save,
                       std::function<Nanos()> now)
    : EventLog(page_bytes_for(options.max_bytes)),
      options_(std::move(options)),
      save_(std::move(save)),
      now_(std::move(now)),
      watch_(catalog(), *this, options_.rules),
      plan_(options_.keep_ns, options_.after_ns, options_.max_files) {
  set_now(now_());
  for (const auto& [name, budget_ns] : options_.rules.frame_budgets_ns) {
    if (!name.empty()) unused_budgets_.insert(name);
  }
}

void FlightSink::request(TriggerKind kind, std::string name) {
  const std::lock_guard lock(requests_mutex_);
  requests_.push_back({.kind = kind, .time_ns = now_(), .name = std::move(name)});
}

FrameSetId FlightSink::add_frame_set(const FrameSet& set) {
  const FrameSetId id = EventLog::add_frame_set(set);
  set_frame_budget(id, set.budget_ns);
  for (const std::string& name : budget_keys(set)) unused_budgets_.erase(name);
  return id;
}

void FlightSink::set_frame_budget(FrameSetId id, Nanos budget_ns) {
  EventLog::set_frame_budget(
      id, options_.rules.budget_for(catalog().frame_set(id)).value_or(budget_ns));
}

void FlightSink::add_step(const Step& step, std::span<const Attribute> attributes) {
  EventLog::add_step(step, attributes);
  if (step.end_ns != kMaxTime) watch_.add(step);
}

void FlightSink::add_frame(const Frame& frame) {
  EventLog::add_frame(frame);
  watch_.add(frame);
}

void FlightSink::add_message(const Message& message, std::span<const Attribute> attributes) {
  std::optional<Trigger> trigger = trigger_of(message, attributes);
  if (!trigger || trigger->kind >= TriggerKind::kHold) EventLog::add_message(message, attributes);
  if (trigger) watch_.add(std::move(*trigger));
}

void FlightSink::add_loop_event(const LoopEvent& event) {
  EventLog::add_loop_event(event);
  watch_.add(event);
}

void FlightSink::add_gap(const Gap& gap) {
  EventLog::add_gap(gap);
  watch_.add(gap);
}

// Only the command's status is known. A child that ends inside a zone may have crashed; the many
// that end in good order while others run on are not worth a file each.
void FlightSink::end_process(ProcessId process, Nanos time_ns, End how) {
  EventLog::end_process(process, time_ns, how);
  if (how != End::kHungUp) {
    watch_.forget(process);
    ++ended_processes_;
  }
  const std::optional<TrackId> track = processes()[raw(process)].first_track;
  if (!track || how == End::kCut) return;
  const Process& known = catalog().process(process);
  const std::string name = known.name + " " + known.pid;
  const bool is_remote = known.pid.find('@') != std::string::npos;
  if (how == End::kHungUp) {
    watch_.add(Trigger{TriggerKind::kCrash, *track, time_ns, name + " lost its connection"});
  } else if (how == End::kInZone) {
    watch_.add(Trigger{TriggerKind::kExit, *track, time_ns, name + " ended inside a zone"});
  } else if (is_remote || ended_processes_ == processes().size()) {
    watch_.add(Trigger{TriggerKind::kExit, *track, time_ns, name + " ended"});
  }
}

std::optional<TrackId> FlightSink::track_for_requests() const {
  const std::optional<ProcessId> process = newest_process();
  return process ? processes()[raw(*process)].first_track : std::nullopt;
}

void FlightSink::plan_saves() {
  for (Trigger& trigger : watch_.take()) plan(std::move(trigger));
  // Until there is an event there is nothing to save, and the requests wait.
  const std::optional<TrackId> track = track_for_requests();
  if (!track) return;
  const std::lock_guard lock(requests_mutex_);
  for (Trigger& trigger : std::exchange(requests_, {})) {
    trigger.track = *track;
    trigger.time_ns =
        own_time_of(catalog().clock_of(catalog().process_of(*track)), trigger.time_ns);
    plan(std::move(trigger));
  }
}

void FlightSink::plan(Trigger trigger) {
  const Nanos time_ns =
      main_time_of(catalog().clock_of(catalog().process_of(trigger.track)), trigger.time_ns);
  // Whoever signals a program that hangs wants what led to the hang.
  const Nanos start_ns = trigger.kind == TriggerKind::kSignal ? std::min(time_ns, latest_ns())
                                                              : time_ns - trigger.duration_ns;
  const bool is_over = is_ending(trigger) || bytes_at_ending_ == logged_bytes();
  if (trigger.kind != TriggerKind::kExit) {
    EventLog::add_message(
        {trigger.track, trigger.time_ns, Severity::kInfo, true, kTriggerPath, reason_of(trigger)},
        {});
  }
  if (is_over) bytes_at_ending_ = logged_bytes();
  plan_.add(std::move(trigger), std::max(start_ns, -kMaxTime), time_ns, now_ns(), logged_bytes());
}

// Every process has gone past its end, or has nothing more to say.
bool FlightSink::has_all_events(const PlannedSave& save) const {
  const Nanos waited_ns = now_ns() - save.arrival_ns - options_.after_ns;
  if (waited_ns >= kLongestWaitNs) return true;
  if (waited_ns < kUsualLagNs && now_ns() - kUsualLagNs < save.to_ns) return false;
  return std::ranges::all_of(processes(), [&](const ProcessState& process) {
    return process.latest_ns - kUsualLagNs / 2 > save.to_ns ||
           process.arrival_ns < now_ns() - kUsualLagNs;
  });
}

bool FlightSink::is_saving() const {
  return saving_.valid() && saving_.wait_for(std::chrono::seconds(0)) != std::future_status::ready;
}

void FlightSink::poll(const std::function<void()>& tell_open) {
  plan_saves();
  set_now(now_());
  std::vector<PlannedSave>& saves = plan_.saves();
  for (auto save = saves.begin(); save != saves.end();) {
    // Any later, and newer events would push out those before the trigger.
    const bool is_urgent = held_bytes() > options_.max_bytes &&
                           logged_bytes() - save->logged_bytes > options_.max_bytes / kAfterInParts;
    if (is_urgent || (!is_saving() && has_all_events(*save))) {
      start_saving(std::move(*save), is_urgent, tell_open);
      save = saves.erase(save);
    } else {
      ++save;
    }
  }
  drop_old_pages();
}

void FlightSink::finish() {
  set_now(now_());
  plan_saves();
  const bool has_ending =
      bytes_at_ending_ == logged_bytes() ||
      std::ranges::any_of(plan_.saves(), [&](const PlannedSave& save) {
        return save.has_ending() && latest_ns() <= std::max(save.to_ns, save.last_ns + kUsualLagNs);
      });
  if (const std::optional<TrackId> track = track_for_requests(); track && !has_ending) {
    const ProcessId process = catalog().process_of(*track);
    plan({TriggerKind::kExit, *track,
          own_time_of(catalog().clock_of(process), processes()[raw(process)].latest_ns),
          "recording stopped"});
  }
  for (PlannedSave& save : std::exchange(plan_.saves(), {})) {
    // A program's own times may run ahead of its end.
    if (save.has_ending()) save.to_ns = std::max(save.to_ns, latest_ns());
    start_saving(std::move(save), false, [] {});
  }
  if (saving_.valid()) saving_.get();
}

Nanos FlightSink::latest_ns() const {
  const std::optional<ProcessId> process = newest_process();
  return process ? processes()[raw(*process)].latest_ns : -kMaxTime;
}

void FlightSink::start_saving(PlannedSave save, bool is_early,
                              const std::function<void()>& tell_open) {
  if (saving_.valid()) saving_.get();
  // What is open is not known to have lasted beyond this.
  const Nanos known_ns = std::max({is_early ? -kMaxTime : now_ns(), latest_ns(), save.last_ns});
  Stretch stretch = copy_all(tell_open);
  stretch.from_ns = std::max(save.from_ns, std::min(dropped_until_ns_ + 1, save.start_ns));
  stretch.to_ns = std::min(save.to_ns, known_ns);
  note_shortening(save, is_early, stretch);
  stretch.triggers = std::move(save.triggers);
  // The pages go as soon as they are written, and not when the result is taken.
  const auto write = [this, held = std::make_shared<Stretch>(std::move(stretch))] {
    Stretch own = std::move(*held);
    save_(own);
  };
  // If no thread can be started, it runs here. A task that was moved in would be empty by then.
  saving_ = std::async(std::launch::async | std::launch::deferred, write);
  if (saving_.wait_for(std::chrono::seconds(0)) == std::future_status::deferred) saving_.wait();
}

void FlightSink::note_shortening(const PlannedSave& save, bool is_early, Stretch& stretch) const {
  const auto warn = [&](const std::string& message) {
    stretch.warnings.push_back({"stretch_shortened", message, 1});
  };
  const double keep_s = seconds(0, options_.keep_ns);
  const double held_s = seconds(dropped_until_ns_, save.first_ns);
  if (dropped_until_ns_ >= save.first_ns - options_.keep_ns) {
    warn(fmt::format(
        "only {:.3g} s of the {:.3g} s before the trigger were kept, because {}", held_s, keep_s,
        was_dropped_for_size_ ? "the events filled --keep-size" : "news of the trigger came late"));
  } else if (dropped_until_ns_ >= save.start_ns) {
    warn(fmt::format(
        "what was late began {:.3g} s before its trigger, but only the last {:.3g} s "
        "have all their events; raise --keep{}",
        seconds(save.start_ns, save.first_ns), held_s, was_dropped_for_size_ ? "-size" : ""));
  }
  if (is_early && stretch.to_ns < save.to_ns) {
    warn(
        fmt::format("only {:.3g} s after the trigger were kept, because the events filled "
                    "--keep-size",
                    seconds(save.last_ns, stretch.to_ns)));
  }
}

// Age counts from the newest event and not from now, so a long stall keeps what led to it.
// Both the events' times and their arrival must be old: either alone can be far off.
void FlightSink::drop_old_pages() {
  const auto last_of = [](const Page& page) {
    return std::min(page.last_ns, page.arrival_ns + kLongLagNs);
  };
  while (!pages().empty()) {
    const Page& oldest = pages().front();
    // The first events after a stall may come ahead of the trigger that needs those before it.
    const auto settled = std::find_if(pages().rbegin(), pages().rend(), [&](const Page& page) {
      return page.arrival_ns <= now_ns() - kUsualLagNs;
    });
    const Page& newest = settled != pages().rend() ? *settled : oldest;
    const Nanos age_ns =
        std::min(last_of(newest) - last_of(oldest), newest.arrival_ns - oldest.arrival_ns);
    const bool is_old = age_ns > plan_.reach_ns() + kLongLagNs &&
                        std::ranges::all_of(plan_.saves(), [&](const PlannedSave& save) {
                          return last_of(oldest) < save.from_ns;
                        });
    if (!is_old && held_bytes() <= options_.max_bytes) return;
    was_dropped_for_size_ = !is_old;
    dropped_until_ns_ = std::max(dropped_until_ns_, last_of(oldest));
    drop_oldest_page();
  }
}

}  // namespace tickline::record

#include "formats/go/delivery.hpp"

#include <fmt/core.h>

namespace tickline::formats::go {
namespace {

// The trace does not say how often it samples. This is the rate of runtime/pprof.
constexpr Nanos kSampleIntervalNs = 10'000'000;

Attribute id_attribute(std::string_view key, std::uint64_t id) {
  return {key, static_cast<std::int64_t>(id)};
}

}  // namespace

Delivery::Delivery(Sink& sink, const Process& process, Nanos start_ns, Wanted wanted)
    : sink_(sink),
      process_(sink.add_process(process)),
      start_ns_(start_ns),
      last_ns_(start_ns),
      goroutines_(sink, names_, process_, wanted),
      mark_site_(names_.of_runtime("GC concurrent mark phase", SiteRole::kWork).site),
      sweep_work_{names_.of_runtime("GC (sweep)", SiteRole::kPause).site, PauseKind::kSweep} {}

void Delivery::add(Replayed generation, const std::function<void(double)>& report) {
  names_.begin_generation(generation.tables);
  std::move(generation.steps)
      .drain(
          [this](Nanos now_ns, Step step, Steps::Numbers& numbers) { take(now_ns, step, numbers); },
          report);
  goroutines_.flush();
  last_ns_ = generation.last_ns;
}

inline void Delivery::take(Nanos now_ns, Step step, Steps::Numbers& numbers) {
  switch (step) {
    case Step::kRun: {
      const auto [goroutine, processor] = numbers.take<2>();
      return goroutines_.run(goroutine, processor, now_ns);
    }
    case Step::kChange: {
      const auto [goroutine, state, reason] = numbers.take<3>();
      return goroutines_.change(goroutine, static_cast<ThreadState>(state),
                                reason == 0 ? std::string_view() : names_.lasting_text(reason),
                                now_ns);
    }
    case Step::kAppear: {
      const auto [goroutine, id, state, predates, stack] = numbers.take<5>();
      return goroutines_.appear(goroutine, id, static_cast<ThreadState>(state),
                                names_.of_goroutine(stack), predates != 0 ? start_ns_ : now_ns);
    }
    case Step::kName: {
      const auto [goroutine, stack] = numbers.take<2>();
      return goroutines_.rename(goroutine, names_.of_goroutine(stack));
    }
    case Step::kExit:
      return goroutines_.exit(numbers.one(), now_ns);
    case Step::kRelease:
      return goroutines_.release(numbers.one(), now_ns);
    case Step::kProcessorCount:
      processor_count_ = numbers.one();
      if (!processors_plot_) {
        processors_plot_ = sink_.add_plot({.process = process_,
                                           .name = "GOMAXPROCS",
                                           .kind = PlotKind::kProcessors,
                                           .starts_at_zero = true});
      }
      return sink_.add_plot_sample(*processors_plot_, now_ns,
                                   static_cast<std::int64_t>(processor_count_));
    case Step::kHeapSize:
      return plot_bytes(heap_plot_, "Heap in use", now_ns, numbers.one());
    case Step::kHeapGoal:
      return plot_bytes(goal_plot_, "Heap goal", now_ns, numbers.one());
    case Step::kSample:
      return add_sample(now_ns, numbers);
    case Step::kTaskBegin:
    case Step::kTaskEnd:
    case Step::kRegionBegin:
    case Step::kRegionEnd:
    case Step::kLog:
      return take_annotation(now_ns, step, numbers);
    default:
      return take_collector_step(now_ns, step, numbers);
  }
}

void Delivery::take_collector_step(Nanos now_ns, Step step, Steps::Numbers& numbers) {
  switch (step) {
    case Step::kLabel: {
      const auto [goroutine, label] = numbers.take<2>();
      return goroutines_.begin_worker(goroutine, work_of_label(names_.text(label)), now_ns);
    }
    case Step::kAssistBegin: {
      const auto [goroutine, predates] = numbers.take<2>();
      return goroutines_.begin_assist(goroutine, predates != 0 ? start_ns_ : now_ns, now_ns);
    }
    case Step::kAssistEnd:
      return goroutines_.end_assist(numbers.one(), now_ns);
    case Step::kSweepBegin: {
      const auto [processor, predates] = numbers.take<2>();
      return goroutines_.processor(processor).begin(Layer::kSweep, sweep_work_,
                                                    predates != 0 ? start_ns_ : now_ns, now_ns);
    }
    case Step::kSweepEnd:
      return goroutines_.processor(numbers.one()).end(Layer::kSweep, now_ns);
    case Step::kMarkBegin:
      mark_predates_trace_ = numbers.one() != 0;
      return sink_.add_zone_events(
          track(mark_track_, TrackKind::kExplicit, "GC", -2),
          std::array{ZoneEvent::begin(mark_predates_trace_ ? start_ns_ : now_ns, mark_site_)});
    case Step::kMarkEnd:
      // Without its begin, its duration would mislead.
      return sink_.add_zone_events(
          *mark_track_,
          std::array{mark_predates_trace_ ? ZoneEvent::cut(now_ns) : ZoneEvent::end(now_ns)});
    case Step::kStopBegin: {
      const auto [goroutine, reason] = numbers.take<2>();
      const bool is_for_collector = names_.text(reason).find("GC") != std::string_view::npos;
      const Named named = names_.of_runtime(fmt::format("stop-the-world ({})", names_.text(reason)),
                                            is_for_collector ? SiteRole::kPause : SiteRole::kStall);
      stops_[goroutine] = {named.site, now_ns, is_for_collector};
      return;
    }
    default:
      return end_stop(stops_.extract(numbers.one()).mapped(), true, now_ns);
  }
}

Work Delivery::work_of_label(std::string_view label) {
  const bool is_dedicated = label == "GC (dedicated)";
  // An idle worker takes only time that the application has no use for.
  if (!is_dedicated && label != "GC (fractional)") {
    return {names_.of_runtime(label, SiteRole::kWork).site};
  }
  return {names_.of_runtime(label, SiteRole::kPause).site, PauseKind::kBackground, is_dedicated};
}

void Delivery::end_stop(const Stop& stop, bool has_ended, Nanos now_ns) {
  const TrackId stops = track(stop_track_, TrackKind::kExplicit, "Stop the world", -1);
  // Two stops overlap only where the clocks of their threads disagree.
  sink_.add_zone_events(
      stops, std::array{ZoneEvent::begin(std::max(stop.start_ns, last_stop_end_ns_), stop.site),
                        has_ended ? ZoneEvent::end(now_ns) : ZoneEvent::cut(now_ns)});
  last_stop_end_ns_ = now_ns;
  if (!stop.is_for_collector) return;
  sink_.add_pause({stops, stop.site, stop.start_ns, now_ns, PauseKind::kStop, true});
}

void Delivery::take_annotation(Nanos now_ns, Step step, Steps::Numbers& numbers) {
  switch (step) {
    case Step::kTaskBegin: {
      const auto [lane, id, parent, name, stack] = numbers.take<5>();
      const Named named = names_.of_annotation(name, stack);
      if (lane >= tasks_.size()) tasks_.resize(lane + 1);
      tasks_[lane] = {id, parent, named.site, now_ns,
                      std::string(names_.is_other(named) ? names_.text(name) : "")};
      return;
    }
    case Step::kTaskEnd:
      return end_task(numbers.one(), true, now_ns);
    case Step::kRegionBegin: {
      const auto [goroutine, task, name, stack] = numbers.take<4>();
      const Named named = names_.of_annotation(name, stack);
      const TextId label = names_.is_other(named) ? sink_.add_text(names_.text(name)) : kNoText;
      return goroutines_.begin_region(goroutine, named.site, label, task, now_ns);
    }
    case Step::kRegionEnd:
      return goroutines_.end_region(numbers.one(), now_ns);
    default:
      return add_log(now_ns, numbers);
  }
}

void Delivery::add_log(Nanos now_ns, Steps::Numbers& numbers) {
  const auto [goroutine, task, category, text] = numbers.take<4>();
  const Message message{.track = task == 0 ? goroutines_.track_of(goroutine) : task_track(),
                        .time_ns = now_ns,
                        .path = names_.text(category),
                        .text = names_.text(text)};
  if (task == 0) return sink_.add_message(message, {});
  sink_.add_message(message, std::array{id_attribute("task", task),
                                        id_attribute("goroutine", goroutines_.id_of(goroutine))});
}

void Delivery::end_task(std::size_t lane, bool has_ended, Nanos now_ns) {
  const Task& task = *tasks_[lane];
  std::array<Attribute, 3> attributes{id_attribute("task", task.id)};
  std::size_t count = 1;
  if (task.parent != 0) attributes[count++] = id_attribute("parent_task", task.parent);
  if (!task.own_name.empty()) attributes[count++] = {"name", task.own_name};
  sink_.add_span(
      {task_track(), task.site, task.start_ns, now_ns, has_ended, static_cast<std::uint32_t>(lane)},
      {attributes.data(), count});
  tasks_[lane].reset();
}

void Delivery::add_sample(Nanos now_ns, Steps::Numbers& numbers) {
  const auto [goroutine, processor, stack] = numbers.take<3>();
  const TrackId where = goroutine != kNobody   ? goroutines_.track_of(goroutine)
                        : processor != kNobody ? goroutines_.processor(processor).track()
                                               : track(runtime_track_, TrackKind::kExplicit,
                                                       "No processor", INT32_MAX);
  sink_.add_stack_sample({where, now_ns, names_.stack(stack), kSampleIntervalNs});
}

void Delivery::plot_bytes(std::optional<PlotId>& id, const char* name, Nanos now_ns,
                          std::uint64_t bytes) {
  if (!id) {
    id = sink_.add_plot(
        {.process = process_, .name = name, .unit = PlotUnit::kBytes, .starts_at_zero = true});
  }
  sink_.add_plot_sample(*id, now_ns,
                        static_cast<std::int64_t>(std::min<std::uint64_t>(bytes, INT64_MAX)));
}

TrackId Delivery::track(std::optional<TrackId>& id, TrackKind kind, const char* name,
                        std::int64_t sort_index) {
  if (!id) id = sink_.add_track({process_, kind, "", name, sort_index});
  return *id;
}

void Delivery::finish() {
  goroutines_.finish(last_ns_);
  for (const auto& [goroutine, stop] : stops_) end_stop(stop, false, last_ns_);
  for (std::size_t lane = 0; lane < tasks_.size(); ++lane) {
    if (tasks_[lane]) end_task(lane, false, last_ns_);
  }
  if (mark_track_) sink_.close_track(*mark_track_, last_ns_);
  // Its last sample says how long the pauses are known.
  if (processors_plot_) {
    sink_.add_plot_sample(*processors_plot_, last_ns_, static_cast<std::int64_t>(processor_count_));
  }
}

}  // namespace tickline::formats::go

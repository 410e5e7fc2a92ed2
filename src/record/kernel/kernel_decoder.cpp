#include "record/kernel/kernel_decoder.hpp"

#include <algorithm>

#include "record/kernel/sample_stack.hpp"

namespace tickline::record {
namespace {

Track describe_track(const Task& task) {
  return {.process = task.process, .tid = std::to_string(task.tid), .name = task.name};
}

}  // namespace

void KernelDecoder::catch_up(Nanos time_ns) {
  if (time_ns <= known_ns_ || !source_.is_on()) return;
  tasks_.forget_ended(known_ns_);
  const KernelSource::Events taken = source_.take();
  for (const KernelEvent& event : taken.events) {
    std::visit([&](const auto& what) { handle(event, what); }, event.what);
  }
  known_ns_ = taken.until_ns;
}

ProcessId KernelDecoder::add_process(std::int64_t pid, Nanos time_ns, const Process& process) {
  catch_up(time_ns);
  const TaskTable::Pointer first = tasks_.find(static_cast<std::uint32_t>(pid), time_ns);
  if (!first || first->image->pid != pid) return sink_.add_process(process);
  Image& image = *first->image;
  const bool was_instrumented = std::exchange(image.is_instrumented, true);
  if (!image.process || was_instrumented) return image.process.emplace(sink_.add_process(process));
  sink_.update_process(*image.process, process);
  return *image.process;
}

TaskTable::Pointer KernelDecoder::find_thread(const ThreadIds& ids, Nanos time_ns) {
  catch_up(time_ns);
  const auto pid = static_cast<std::uint32_t>(ids.pid);
  const bool is_main = ids.tid == ids.main_tid;
  if (!is_main && ids.main_tid != pid) {
    TaskTable::Pointer task = tasks_.find_by_inner_id(pid, ids.tid, time_ns);
    if (!task) {
      sink_.add_warning({"thread_not_matched",
                         "a short-lived thread in a pid namespace could not be told from others, "
                         "so its track has no states or samples",
                         1});
    }
    return task;
  }
  const TaskTable::Pointer task =
      tasks_.find(is_main ? pid : static_cast<std::uint32_t>(ids.tid), time_ns);
  return task && task->image->pid == pid && time_ns <= task->end_ns ? task : nullptr;
}

std::optional<TrackId> KernelDecoder::sampled_track(const Task& task, ProcessId process) {
  return !task.is_instrumented && task.process == process ? task.track : std::nullopt;
}

void KernelDecoder::open_track(const TaskTable::Pointer& task, ProcessId process, TrackId track,
                               Nanos first_ns) {
  // With a second runtime in its process, a thread has two tracks. The first keeps the states.
  if (task->is_instrumented && task->states.is_attached()) return;
  if (task->track) open_tracks_.erase(*task->track);
  task->image->process = task->process = process;
  task->is_instrumented = true;
  task->track = track;
  // A track that samples began keeps its start.
  task->states.attach(track, task->states.is_attached() ? -kMaxTime : first_ns);
  open_tracks_[track] = task;
}

void KernelDecoder::note_event(TrackId track, Nanos time_ns) {
  const auto found = open_tracks_.find(track);
  if (found == open_tracks_.end()) return;
  Nanos& last_ns = found->second->image->last_event_ns;
  last_ns = std::max(last_ns, time_ns);
}

void KernelDecoder::close_track(TrackId track, Nanos last_ns) {
  if (!open_tracks_.contains(track)) return;
  note_event(track, last_ns);
  catch_up(last_ns);
  StateHistory& states = open_tracks_.at(track)->states;
  states.flush(std::min(last_ns, known_ns_), sink_);
  states.detach();
  open_tracks_.erase(track);
}

void KernelDecoder::flush() {
  catch_up(kMaxTime);
  for (const auto& [track, task] : open_tracks_) {
    task->states.flush(std::min(task->image->last_event_ns, known_ns_), sink_);
  }
  std::erase_if(open_tracks_, [](const auto& entry) {
    return entry.second->has_ended() && !entry.second->is_instrumented;
  });
}

void KernelDecoder::handle(const KernelEvent& event, const SwitchEvent& change) {
  const TaskTable::Pointer task = tasks_.current(event);
  if (!task) return;
  // While a core's records are missing, a thread that is on no other core may be on that one.
  const bool is_certain =
      event.time_ns > loss_end_ns_ ||
      (change.state == ThreadState::kRunning && event.time_ns > core_loss_ends_ns_[event.core]);
  task->states.add(
      {event.time_ns, is_certain ? std::optional(change.state) : std::nullopt, event.core}, sink_);
}

void KernelDecoder::handle(const KernelEvent& event, const ForkEvent& parent) {
  tasks_.fork(event, parent);
}

void KernelDecoder::handle(const KernelEvent& event, const ExitEvent& /*exit*/) {
  if (const TaskTable::Pointer task = tasks_.current(event)) tasks_.end(*task, event.time_ns);
}

void KernelDecoder::handle(const KernelEvent& event, const NameEvent& name) {
  if (name.is_exec) {
    tasks_.exec(event, name.name);
    if (source_.has_switches()) handle(event, SwitchEvent{ThreadState::kRunning});
  } else if (const TaskTable::Pointer task = tasks_.current(event)) {
    task->name = name.name;
    if (task->track && !task->is_instrumented)
      sink_.update_track(*task->track, describe_track(*task));
  }
}

void KernelDecoder::handle(const KernelEvent& event, const MapEvent& map) {
  const TaskTable::Pointer task = tasks_.current(event);
  if (!task) return;
  task->image->code.map(map.address,
                        {map.address + map.size_bytes, map.file_offset,
                         modules_.get({map.path, map.build_id, map.inode, event.pid})});
}

void KernelDecoder::handle(const KernelEvent& event, const SampleEvent& sample) {
  const TaskTable::Pointer task = tasks_.current(event);
  if (!task) return;
  Image& image = *task->image;
  const TrackId track = task->track ? *task->track : add_sampled_track(task, event.time_ns);
  image.last_event_ns = std::max(image.last_event_ns, event.time_ns);
  sink_.add_stack_sample({track, event.time_ns, add_sample_stack(sink_, image.code, sample),
                          sample.cpu_ns, sample.page_faults});
}

TrackId KernelDecoder::add_sampled_track(const TaskTable::Pointer& task, Nanos time_ns) {
  Image& image = *task->image;
  if (!image.process)
    image.process = sink_.add_process({.pid = std::to_string(image.pid), .name = image.name});
  task->process = *image.process;
  const TrackId track = task->track.emplace(sink_.add_track(describe_track(*task)));
  // A thread that runs little may have had zones long before its first sample.
  first_sample_ns_ = std::min(first_sample_ns_, time_ns);
  task->states.attach(track, first_sample_ns_);
  open_tracks_[track] = task;
  return track;
}

void KernelDecoder::handle(const KernelEvent& event, const LossEvent& loss) {
  if (loss.is_of_samples) {
    return sink_.add_warning({"samples_lost",
                              "samples came faster than they were read, and some are missing; "
                              "lower --sample-rate or raise `ulimit -l`",
                              1});
  }
  if (source_.takes_samples()) {
    sink_.add_warning({"mappings_lost",
                       "the kernel's notes of new threads and libraries came faster than they were "
                       "read; some samples may lack their names",
                       1});
  }
  if (!source_.has_switches()) return;
  core_loss_ends_ns_[event.core] = loss.until_ns;
  loss_end_ns_ = std::max(loss_end_ns_, loss.until_ns);
  tasks_.for_each([&](Task& task) {
    const StateHistory::Change latest = task.states.latest();
    if (latest.state != ThreadState::kRunning || latest.core == event.core)
      task.states.add({.time_ns = event.time_ns}, sink_);
  });
  sink_.add_warning({"switches_lost",
                     "the kernel's context switches came faster than they were read; the threads' "
                     "states are unknown there",
                     1});
}

}  // namespace tickline::record

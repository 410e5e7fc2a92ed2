#pragma once

#include <unordered_map>

#include "record/kernel/kernel_source.hpp"
#include "record/kernel/task_table.hpp"
#include "record/symbols/module_cache.hpp"

namespace tickline::record {

// Joins the kernel's events to the tracks of a capture. It reads ahead of the programs' own events,
// so a thread's past is known by the time that its track appears.
class KernelDecoder {
 public:
  // A thread as its runtime knows it. In a pid namespace `main_tid` differs from `pid`.
  struct ThreadIds {
    std::int64_t pid;
    std::uint64_t main_tid;
    std::uint64_t tid;
  };

  KernelDecoder(KernelSource& source, Sink& sink) : source_(source), sink_(sink), tasks_(sink) {}

  ModuleCache& modules() { return modules_; }

  // Takes the kernel's events, unless those up to this time have been taken.
  void catch_up(Nanos time_ns);

  // For a process that reported at this time. Its samples may have added it already.
  ProcessId add_process(std::int64_t pid, Nanos time_ns, const Process& process);
  // The thread that had an event at this time, or null.
  TaskTable::Pointer find_thread(const ThreadIds& ids, Nanos time_ns);
  // The track that samples gave the thread before its first event.
  static std::optional<TrackId> sampled_track(const Task& task, ProcessId process);
  void open_track(const TaskTable::Pointer& task, ProcessId process, TrackId track, Nanos first_ns);
  // The track's process has had an event at this time. Slices reach as far as the latest.
  void note_event(TrackId track, Nanos time_ns);
  void close_track(TrackId track, Nanos last_ns);
  // Passes on the slices of all tracks, also of the states that still last.
  void flush();

 private:
  void handle(const KernelEvent& event, const SwitchEvent& change);
  void handle(const KernelEvent& event, const ForkEvent& parent);
  void handle(const KernelEvent& event, const ExitEvent& exit);
  void handle(const KernelEvent& event, const NameEvent& name);
  void handle(const KernelEvent& event, const MapEvent& map);
  void handle(const KernelEvent& event, const SampleEvent& sample);
  void handle(const KernelEvent& event, const LossEvent& loss);
  TrackId add_sampled_track(const TaskTable::Pointer& task, Nanos time_ns);

  KernelSource& source_;
  Sink& sink_;
  ModuleCache modules_;
  TaskTable tasks_;
  std::unordered_map<TrackId, TaskTable::Pointer> open_tracks_;
  Nanos known_ns_ = -kMaxTime;
  Nanos first_sample_ns_ = kMaxTime;
  // Until when records may be missing: on any core, and on each.
  Nanos loss_end_ns_ = -kMaxTime;
  std::unordered_map<std::uint32_t, Nanos> core_loss_ends_ns_;
};

}  // namespace tickline::record

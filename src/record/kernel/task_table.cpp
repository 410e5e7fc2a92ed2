#include "record/kernel/task_table.hpp"

#include <fmt/core.h>

#include <fstream>

namespace tickline::record {
namespace {

constexpr Nanos kKeepEndedNs = 30'000'000'000;
constexpr std::size_t kMaxEndedTasks = 16'384;
constexpr std::size_t kMaxEndedChanges = 1 << 20;

// Nothing if the thread is gone.
std::optional<std::uint64_t> innermost_id(const Task& task) {
  std::ifstream status(fmt::format("/proc/{}/task/{}/status", task.image->pid, task.tid));
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with("NSpid:"))
      return std::strtoull(line.c_str() + line.find_last_of("\t:") + 1, nullptr, 10);
  }
  return std::nullopt;
}

std::shared_ptr<Image> new_image(std::uint32_t pid, const std::string& name) {
  return std::make_shared<Image>(Image{.pid = pid, .name = name});
}

}  // namespace

void TaskTable::fork(const KernelEvent& event, const ForkEvent& parent) {
  const Pointer creator = find(parent.parent_tid, event.time_ns);
  const std::string name = creator ? creator->name : "";
  const bool is_thread = creator && creator->image->pid == event.pid;
  const std::shared_ptr<Image> image = is_thread ? creator->image : new_image(event.pid, name);
  if (creator && !is_thread) image->code = creator->image->code;
  add(event, image, name);
}

void TaskTable::exec(const KernelEvent& event, const std::string& name) {
  // A thread that is not the first takes the first one's id, and its own is never seen to end.
  const Pointer first = find(event.pid, event.time_ns);
  if (first && first->has_ended()) {
    for_each([&](Task& task) {
      if (task.image == first->image) end(task, event.time_ns);
    });
  }
  add(event, new_image(event.pid, name), name);
}

void TaskTable::end(Task& task, Nanos time_ns) {
  if (task.has_ended()) return;
  task.end_ns = time_ns;
  task.states.add({.time_ns = time_ns}, sink_);
  ended_.push_back({time_ns, {task.tid, task.start_ns}, task.states.size()});
  ended_changes_ += ended_.back().changes;
}

TaskTable::Pointer TaskTable::current(const KernelEvent& event) {
  const Pointer task = find(event.tid, kMaxTime);
  if (task && task->image->pid == event.pid) return task->has_ended() ? nullptr : task;
  const Pointer first = find(event.pid, kMaxTime);
  const bool knows_process = first && first->image->pid == event.pid;
  return add(event, knows_process ? first->image : new_image(event.pid, ""), "");
}

TaskTable::Pointer TaskTable::add(const KernelEvent& event, std::shared_ptr<Image> image,
                                  std::string name) {
  if (const Pointer earlier = find(event.tid, kMaxTime)) end(*earlier, event.time_ns);
  return tasks_[{event.tid, event.time_ns}] = std::make_shared<Task>(Task{
             .tid = event.tid,
             .image = std::move(image),
             .name = std::move(name),
             .start_ns = event.time_ns,
         });
}

TaskTable::Pointer TaskTable::find(std::uint32_t tid, Nanos time_ns) const {
  const auto next = tasks_.upper_bound({tid, time_ns});
  if (next == tasks_.begin() || std::prev(next)->first.first != tid) return nullptr;
  return std::prev(next)->second;
}

// The time is that of one of its events, so it was running. That tells most threads apart, also
// those that are gone from /proc.
TaskTable::Pointer TaskTable::find_by_inner_id(std::uint32_t pid, std::uint64_t inner_tid,
                                               Nanos time_ns) const {
  std::vector<Pointer> candidates;
  for (const auto& [key, task] : tasks_) {
    const bool may_have_run = task->start_ns <= time_ns && time_ns <= task->end_ns &&
                              task->states.may_have_run_at(time_ns);
    if (task->image->pid != pid || task->tid == pid || task->is_instrumented || !may_have_run)
      continue;
    const std::optional<std::uint64_t> id = task->has_ended() ? std::nullopt : innermost_id(*task);
    if (id == inner_tid) return task;
    if (!id) candidates.push_back(task);
  }
  return candidates.size() == 1 ? candidates[0] : nullptr;
}

void TaskTable::forget_ended(Nanos now_ns) {
  while (!ended_.empty() && (ended_.size() > kMaxEndedTasks || ended_changes_ > kMaxEndedChanges ||
                             now_ns - ended_.front().time_ns > kKeepEndedNs)) {
    tasks_.erase(ended_.front().key);
    ended_changes_ -= ended_.front().changes;
    ended_.pop_front();
  }
}

}  // namespace tickline::record

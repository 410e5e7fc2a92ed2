#pragma once

#include <deque>
#include <map>
#include <memory>

#include "record/kernel/kernel_events.hpp"
#include "record/kernel/state_history.hpp"
#include "record/symbols/address_space.hpp"

namespace tickline::record {

// A process, from its fork or exec to its end or its next exec.
struct Image {
  std::uint32_t pid = 0;
  std::string name;
  AddressSpace code;
  std::optional<ProcessId> process;  // Once it is in the capture.
  bool is_instrumented = false;
  Nanos last_event_ns = -kMaxTime;  // Of those in the capture.
};

// A thread of one image.
struct Task {
  std::uint32_t tid = 0;
  std::shared_ptr<Image> image;
  std::string name;
  Nanos start_ns = 0;
  Nanos end_ns = kMaxTime;
  StateHistory states;
  std::optional<TrackId> track;  // Once it is in the capture.
  ProcessId process{};           // Of that track.
  bool is_instrumented = false;

  bool has_ended() const { return end_ns != kMaxTime; }
};

// The threads that the kernel has told of. Ids are reused, so each is known by its id and a time.
// Those that have ended stay for a while, since their own events may still be on their way.
class TaskTable {
 public:
  using Pointer = std::shared_ptr<Task>;

  explicit TaskTable(Sink& sink) : sink_(sink) {}

  void fork(const KernelEvent& event, const ForkEvent& parent);
  void exec(const KernelEvent& event, const std::string& name);
  void end(Task& task, Nanos time_ns);
  // The event's thread, which is added if its birth was missed. Null if it has ended.
  Pointer current(const KernelEvent& event);

  // The last thread to have got this id by that time, or null.
  Pointer find(std::uint32_t tid, Nanos time_ns) const;
  // Likewise, by the id that it has in its process's own pid namespace.
  Pointer find_by_inner_id(std::uint32_t pid, std::uint64_t inner_tid, Nanos time_ns) const;
  void forget_ended(Nanos now_ns);

  template <typename Visitor>
  void for_each(Visitor&& visit) const {
    for (const auto& [key, task] : tasks_) visit(*task);
  }

 private:
  using Key = std::pair<std::uint32_t, Nanos>;  // The id and the start.

  struct Ended {
    Nanos time_ns;
    Key key;
    std::size_t changes;
  };

  Pointer add(const KernelEvent& event, std::shared_ptr<Image> image, std::string name);

  Sink& sink_;
  std::map<Key, Pointer> tasks_;
  std::deque<Ended> ended_;  // In the order of their ends.
  std::size_t ended_changes_ = 0;
};

}  // namespace tickline::record

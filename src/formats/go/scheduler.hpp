#pragma once

#include <optional>
#include <queue>
#include <unordered_map>
#include <vector>

#include "formats/go/steps.hpp"
#include "formats/go/thread_events.hpp"
#include "model/activity.hpp"

namespace tickline::formats::go {

// Legal events that a capture cannot use.
struct Skipped {
  std::int64_t ends_without_begin = 0;
  std::int64_t tasks_over_limit = 0;
  std::int64_t experimental = 0;
};

// A generation that has been replayed to its end.
struct Replayed {
  Tables tables;
  Steps steps;
  std::optional<Nanos> first_ns;  // None if it has no events.
  Nanos last_ns = 0;
  Skipped skipped;
};

// Hands out the lowest number that is not in use.
class SmallNumbers {
 public:
  std::uint32_t take();
  void give_back(std::uint32_t number) { free_.push(number); }

 private:
  std::priority_queue<std::uint32_t, std::vector<std::uint32_t>, std::greater<>> free_;
  std::uint32_t count_ = 0;
};

// Follows Go's scheduler from event to event. Few events name their goroutine or processor, and
// the clocks of two threads may contradict cause and effect, so only its state tells what an event
// means and whether its turn has come.
class Scheduler {
 public:
  // Throws BadTrace, and is of no use afterwards.
  Replayed replay(const Generation& generation);

 private:
  static constexpr std::uint32_t kNone = UINT32_MAX;

  // What a thread (Go's M) holds.
  struct Thread {
    std::uint32_t processor = kNone;
    std::uint32_t goroutine = kNone;
  };
  // Orders the events that pass a goroutine or a processor from one thread to another.
  struct Sequence {
    std::uint64_t generation = 0;
    std::uint64_t number = 0;
  };
  enum class ProcessorState : std::uint8_t { kUnknown, kRunning, kIdle, kInSystemCall, kAbandoned };
  struct Processor {
    Sequence sequence;
    ProcessorState state = ProcessorState::kUnknown;
    bool is_sweeping = false;
  };
  struct Region {
    std::uint64_t task = 0;
    std::size_t name_hash = 0;

    bool operator==(const Region&) const = default;
  };
  struct Goroutine {
    std::uint64_t id = 0;
    Sequence sequence;
    std::optional<ThreadState> state;  // None once it has ended.
    bool is_named = false;
    bool is_assisting = false;
    bool stops_world = false;
    std::vector<Region> regions;
  };

  // ordering.cpp
  void merge_threads(const Generation& generation);
  void add_samples_before(Nanos time_ns);
  void settle_time();

  // scheduler.cpp. Those that return a bool change nothing if it is false: the event must wait.
  bool apply(Thread& thread, const Event& event);
  void set_processor_status(Thread& thread, std::uint64_t number, std::uint64_t status);
  bool start_processor(Thread& thread, std::uint64_t number, std::uint64_t sequence);
  bool steal_processor(std::uint64_t number, std::uint64_t sequence, std::uint64_t victim);
  void release_processor(std::uint32_t number, ProcessorState state);
  void set_goroutine_status(Thread& thread, const Event& event);
  std::uint32_t add_goroutine(std::uint64_t id, ThreadState state, bool predates,
                              std::uint64_t stack);
  std::uint32_t claim_goroutine(const Event& event, ThreadState from);
  void run(Thread& thread, std::uint32_t goroutine);
  void change(std::uint32_t goroutine, ThreadState state, std::uint64_t reason = 0);
  void end_goroutine(std::uint32_t goroutine);
  void learn_name(std::uint32_t goroutine, std::uint64_t stack);
  bool apply_system_call(Thread& thread, const Event& event);

  // ranges.cpp
  bool apply_mark_phase(const Event& event);
  void apply_range(const Thread& thread, const Event& event);
  void apply_annotation(const Thread& thread, const Event& event);

  bool take_turn(Sequence& sequence, std::uint64_t number) const;
  bool is_first_generation() const { return generation_count_ == 1; }
  std::uint32_t find_goroutine(std::uint64_t id) const;
  // These throw unless the thread has a processor, or that and a goroutine in this state.
  Processor& own_processor(const Thread& thread);
  std::uint32_t own_goroutine(const Thread& thread, std::optional<ThreadState> state = {});

  template <typename... Numbers>
  void add(Step step, Numbers... numbers) {
    replayed_->steps.add(now_ns_, step, numbers...);
  }

  std::unordered_map<std::uint64_t, Thread> threads_;
  std::vector<Processor> processors_;
  std::vector<Goroutine> goroutines_;
  std::unordered_map<std::uint64_t, std::uint32_t> goroutines_by_id_;
  SmallNumbers goroutine_numbers_;
  std::unordered_map<std::uint64_t, std::uint32_t> task_lanes_;
  SmallNumbers lanes_;
  std::size_t open_region_count_ = 0;
  std::optional<std::uint64_t> collection_sequence_;
  bool is_marking_ = false;

  std::uint64_t generation_count_ = 0;
  Replayed* replayed_ = nullptr;
  std::size_t added_samples_ = 0;
  Nanos now_ns_ = 0;       // Of the event that is being tried.
  Nanos settled_ns_ = -1;  // Of the last one that was applied.
};

}  // namespace tickline::formats::go

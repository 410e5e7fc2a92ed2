#include "simulation.hpp"

#include <array>
#include <utility>

namespace tickline::test {
namespace {

using enum formats::go::Type;
using enum ThreadState;

constexpr int kProcessors = 3;
constexpr int kThreads = 6;

class Simulator {
 public:
  Simulator(Dice& dice, int version, int max_skew_ns) : dice_(dice), trace_(version) {
    for (int id = 0; id < kThreads; ++id) threads_.push_back({id, dice.between(0, max_skew_ns)});
  }

  void add_generation(int steps) {
    tell_statuses();
    while (steps-- > 0) step(threads_[dice_.between(0, kThreads - 1)]);
    // Its string is the last byte that a generation needs, with or without an end marker.
    emit(threads_[0], kProcsChange, {kProcessors, Lines{"last"}});
    result_.bytes = trace_.end_generation().bytes();
    result_.generation_ends.push_back(result_.bytes.size());
  }

  Simulation result() && { return std::move(result_); }

 private:
  struct Thread {
    int id = 0;
    Nanos skew_ns = 0;
    int processor = -1;
    int goroutine = 0;
  };
  struct Goroutine {
    ThreadState state = kPreempted;
    int sequence = 0;
    bool is_assisting = false;
  };

  void emit(const Thread& thread, GoType type, const std::vector<GoArgument>& arguments = {}) {
    trace_.on(thread.id).at((now_ns_ += 10) + thread.skew_ns, type, arguments);
  }

  void enter(int id, ThreadState state) {
    goroutines_[id].state = state;
    result_.states[std::to_string(id)].emplace_back(now_ns_, state);
  }

  Thread* holder_of(int processor) {
    for (Thread& thread : threads_) {
      if (thread.processor == processor) return &thread;
    }
    return nullptr;
  }

  bool is_in_call(const Thread& thread) {
    return thread.goroutine != 0 && goroutines_[thread.goroutine].state == kInSystemCall;
  }

  // 0 if there is none.
  int any_goroutine(ThreadState state) {
    std::vector<int> ids;
    for (const auto& [id, goroutine] : goroutines_) {
      if (goroutine.state == state) ids.push_back(id);
    }
    return ids.empty() ? 0 : ids[dice_.between(0, std::ssize(ids) - 1)];
  }

  void tell_statuses() {
    for (int processor = 0; processor < kProcessors; ++processor) {
      const Thread* holder = holder_of(processor);
      emit(holder != nullptr ? *holder : threads_[0], kProcStatus,
           {processor, holder == nullptr     ? p_status::kIdle
                       : is_in_call(*holder) ? p_status::kInSystemCall
                                             : p_status::kRunning});
      processor_sequences_[processor] = 0;
    }
    for (auto& [id, goroutine] : goroutines_) {
      const Thread* teller = &threads_.front();
      for (const Thread& thread : threads_) {
        if (thread.goroutine == id) teller = &thread;
      }
      constexpr std::array kStatuses{g_status::kRunning, g_status::kRunnable, g_status::kWaiting,
                                     g_status::kInSystemCall};
      emit(*teller, kGoStatus, {id, teller->id, kStatuses.at(raw(goroutine.state))});
      goroutine.sequence = 0;
    }
  }

  void step(Thread& thread) {
    if (is_in_call(thread)) {
      const bool has_processor = thread.processor >= 0;
      emit(thread, has_processor ? kGoSyscallEnd : kGoSyscallEndBlocked);
      enter(thread.goroutine, has_processor ? kRunning : kPreempted);
      if (!has_processor) thread.goroutine = 0;
    } else if (thread.goroutine != 0) {
      step_of_goroutine(thread);
    } else if (thread.processor < 0) {
      find_processor(thread);
    } else if (dice_.one_in(6)) {
      emit(thread, kProcStop);
      thread.processor = -1;
    } else if (const int id = any_goroutine(kPreempted)) {
      emit(thread, kGoStart, {id, ++goroutines_[id].sequence});
      enter(thread.goroutine = id, kRunning);
      result_.runs["P" + std::to_string(thread.processor)].push_back("G" + std::to_string(id));
    } else {
      emit(thread, kGoCreate, {++last_id_, Lines{"main.work"}, 0});
      enter(last_id_, kPreempted);
    }
  }

  void find_processor(Thread& thread) {
    const auto processor = static_cast<int>(dice_.between(0, kProcessors - 1));
    if (Thread* holder = holder_of(processor)) {
      if (!is_in_call(*holder)) return;
      emit(thread, kProcSteal, {processor, ++processor_sequences_[processor], holder->id});
      holder->processor = -1;
    }
    emit(thread, kProcStart, {processor, ++processor_sequences_[processor]});
    thread.processor = processor;
  }

  void step_of_goroutine(Thread& thread) {
    switch (dice_.between(0, 7)) {
      case 0:
        emit(thread, kGoStop, {"preempted", 0});
        return enter(std::exchange(thread.goroutine, 0), kPreempted);
      case 1:
        emit(thread, kGoBlock, {"select", 0});
        return enter(std::exchange(thread.goroutine, 0), kSleeping);
      case 2:
        emit(thread, kGoDestroy);
        goroutines_.erase(std::exchange(thread.goroutine, 0));
        return;
      case 3:
        emit(thread, kGoSyscallBegin, {++processor_sequences_[thread.processor], 0});
        return enter(thread.goroutine, kInSystemCall);
      case 4: {
        bool& is_assisting = goroutines_[thread.goroutine].is_assisting;
        is_assisting = !is_assisting;
        return is_assisting ? emit(thread, kAssistBegin, {0}) : emit(thread, kAssistEnd);
      }
      case 5:
        emit(thread, kRegionBegin, {0, "region", 0});
        emit(thread, kTaskBegin, {now_ns_, 0, "task", 0});
        return emit(thread, kRegionEnd, {0, "region", 0});
      default:
        if (const int id = any_goroutine(kSleeping)) {
          emit(thread, kGoUnblock, {id, ++goroutines_[id].sequence, 0});
          enter(id, kPreempted);
        }
    }
  }

  Dice& dice_;
  GoTrace trace_;
  Simulation result_;
  Nanos now_ns_ = 0;
  std::vector<Thread> threads_;
  std::array<int, kProcessors> processor_sequences_{};
  std::map<int, Goroutine> goroutines_;
  int last_id_ = 0;
};

}  // namespace

Simulation simulate(Dice& dice, int version, int generations, int steps_each, int max_skew_ns) {
  Simulator simulator(dice, version, max_skew_ns);
  while (generations-- > 0) simulator.add_generation(steps_each);
  return std::move(simulator).result();
}

}  // namespace tickline::test

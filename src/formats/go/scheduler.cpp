// What the events of processors and goroutines do, and when they are ready.

#include "formats/go/scheduler.hpp"

#include <utility>

#include "formats/go/limits.hpp"

namespace tickline::formats::go {
namespace {

constexpr ThreadState kRunnable = ThreadState::kPreempted;
constexpr ThreadState kRunning = ThreadState::kRunning;
constexpr ThreadState kInSystemCall = ThreadState::kInSystemCall;
constexpr ThreadState kWaiting = ThreadState::kSleeping;

// By the trace's number, less 1.
constexpr std::array kGoroutineStatuses{kRunnable, kRunning, kInSystemCall, kWaiting};

}  // namespace

std::uint32_t SmallNumbers::take() {
  if (free_.empty()) return count_++;
  const std::uint32_t lowest = free_.top();
  free_.pop();
  return lowest;
}

bool Scheduler::apply(Thread& thread, const Event& event) {
  const auto& arguments = event.arguments;
  switch (event.type) {
    case Type::kProcsChange:
      require(arguments[0] >= 1 && arguments[0] <= kMaxProcessors,
              "GOMAXPROCS is not between 1 and 16,384");
      add(Step::kProcessorCount, arguments[0]);
      return true;
    case Type::kProcStatus:
      set_processor_status(thread, arguments[0], arguments[1]);
      return true;
    case Type::kProcStart:
      return start_processor(thread, arguments[0], arguments[1]);
    case Type::kProcStop:
      own_processor(thread);
      release_processor(std::exchange(thread.processor, kNone), ProcessorState::kIdle);
      return true;
    case Type::kProcSteal:
      return steal_processor(arguments[0], arguments[1], arguments[2]);

    case Type::kGoStatus:
    case Type::kGoStatusStack:
      set_goroutine_status(thread, event);
      return true;
    case Type::kGoCreate:
    case Type::kGoCreateBlocked:
      add_goroutine(arguments[0], event.type == Type::kGoCreate ? kRunnable : kWaiting, false,
                    arguments[1]);
      return true;
    case Type::kGoStart: {
      const std::uint32_t started = claim_goroutine(event, kRunnable);
      if (started == kNone) return false;
      require(thread.goroutine == kNone, "a goroutine starts on a thread that runs another");
      own_processor(thread);
      run(thread, started);
      return true;
    }
    case Type::kGoStop:
    case Type::kGoBlock:
      learn_name(own_goroutine(thread, kRunning), arguments[1]);
      change(std::exchange(thread.goroutine, kNone),
             event.type == Type::kGoStop ? kRunnable : kWaiting, arguments[0]);
      return true;
    case Type::kGoDestroy:
      end_goroutine(own_goroutine(thread, kRunning));
      thread.goroutine = kNone;
      return true;
    case Type::kGoUnblock: {
      const std::uint32_t woken = claim_goroutine(event, kWaiting);
      if (woken != kNone) change(woken, kRunnable);
      return woken != kNone;
    }
    case Type::kGoSwitch:
    case Type::kGoSwitchDestroy: {
      const std::uint32_t own = own_goroutine(thread, kRunning);
      const std::uint32_t next = claim_goroutine(event, kWaiting);
      if (next == kNone) return false;
      event.type == Type::kGoSwitch ? change(own, kWaiting) : end_goroutine(own);
      run(thread, next);
      return true;
    }

    case Type::kGoCreateSyscall:
    case Type::kGoDestroySyscall:
    case Type::kGoSyscallBegin:
    case Type::kGoSyscallEnd:
    case Type::kGoSyscallEndBlocked:
      return apply_system_call(thread, event);
    case Type::kGcActive:
    case Type::kGcBegin:
    case Type::kGcEnd:
      return apply_mark_phase(event);
    case Type::kHeapAlloc:
    case Type::kHeapGoal:
      add(event.type == Type::kHeapAlloc ? Step::kHeapSize : Step::kHeapGoal, arguments[0]);
      return true;
    case Type::kGoLabel:
    case Type::kTaskBegin:
    case Type::kTaskEnd:
    case Type::kRegionBegin:
    case Type::kRegionEnd:
    case Type::kLog:
      apply_annotation(thread, event);
      return true;
    default:
      apply_range(thread, event);
      return true;
  }
}

void Scheduler::set_processor_status(Thread& thread, std::uint64_t number, std::uint64_t status) {
  require(number < kMaxProcessors, "a processor's number is above 16,383");
  require(status >= 1 && status <= raw(ProcessorState::kAbandoned),
          "a processor's status is unknown");
  if (number >= processors_.size()) processors_.resize(number + 1);
  Processor& processor = processors_[number];
  processor.sequence = {generation_count_, 0};
  const auto state = static_cast<ProcessorState>(status);
  // The thread that reports it may not know who is in the system call.
  if (state == ProcessorState::kAbandoned && processor.state == ProcessorState::kInSystemCall)
    return;
  require(processor.state == ProcessorState::kUnknown || processor.state == state,
          "a processor's status contradicts its past");
  processor.state = state;
  if (state == ProcessorState::kRunning || state == ProcessorState::kInSystemCall) {
    thread.processor = number;
  }
}

bool Scheduler::start_processor(Thread& thread, std::uint64_t number, std::uint64_t sequence) {
  if (number >= processors_.size() || thread.processor != kNone) return false;
  Processor& processor = processors_[number];
  if (processor.state != ProcessorState::kIdle || !take_turn(processor.sequence, sequence)) {
    return false;
  }
  processor.state = ProcessorState::kRunning;
  thread.processor = number;
  return true;
}

bool Scheduler::steal_processor(std::uint64_t number, std::uint64_t sequence,
                                std::uint64_t victim) {
  if (number >= processors_.size()) return false;
  Processor& processor = processors_[number];
  const bool is_held = processor.state == ProcessorState::kInSystemCall;
  if (!is_held && processor.state != ProcessorState::kAbandoned) return false;
  if (!take_turn(processor.sequence, sequence)) return false;
  if (is_held) {
    const auto holder = threads_.find(victim);
    require(holder != threads_.end() && holder->second.processor == number,
            "a processor is taken from a thread that does not have it");
    holder->second.processor = kNone;
  }
  release_processor(number, ProcessorState::kIdle);
  return true;
}

void Scheduler::release_processor(std::uint32_t number, ProcessorState state) {
  processors_[number].state = state;
  add(Step::kRelease, number);
}

void Scheduler::set_goroutine_status(Thread& thread, const Event& event) {
  const auto [id, holder, status, any_stack] = event.arguments;
  const std::uint64_t stack = event.type == Type::kGoStatusStack ? any_stack : 0;
  require(status >= 1 && status <= kGoroutineStatuses.size(), "a goroutine's status is unknown");
  const ThreadState state = kGoroutineStatuses[status - 1];
  std::uint32_t goroutine = find_goroutine(id);
  if (goroutine == kNone) {
    require(is_first_generation(), "a goroutine has a status but was never created");
    goroutine = add_goroutine(id, state, true, stack);
    if (state == kRunning && thread.processor != kNone) run(thread, goroutine);
  }
  require(goroutines_[goroutine].state == state, "a goroutine's status contradicts its past");
  goroutines_[goroutine].sequence = {generation_count_, 0};
  learn_name(goroutine, stack);
  if (state == kRunning) thread.goroutine = goroutine;
  if (state == kInSystemCall) threads_[holder].goroutine = goroutine;
}

std::uint32_t Scheduler::add_goroutine(std::uint64_t id, ThreadState state, bool predates,
                                       std::uint64_t stack) {
  require(goroutines_by_id_.size() < kMaxLiveGoroutines,
          "more than 4,000,000 goroutines are alive");
  const std::uint32_t goroutine = goroutine_numbers_.take();
  require(goroutines_by_id_.emplace(id, goroutine).second, "a goroutine is created twice");
  if (goroutine == goroutines_.size()) goroutines_.emplace_back();
  const bool is_named = replayed_->tables.reaches_entry(stack);
  goroutines_[goroutine] = {id, {generation_count_, 0}, state, is_named};
  add(Step::kAppear, goroutine, id, state, predates, is_named ? stack : 0);
  return goroutine;
}

// The goroutine that the event names, or kNone if the event's turn has not come.
std::uint32_t Scheduler::claim_goroutine(const Event& event, ThreadState from) {
  const std::uint32_t goroutine = find_goroutine(event.arguments[0]);
  const bool is_ready = goroutine != kNone && goroutines_[goroutine].state == from &&
                        take_turn(goroutines_[goroutine].sequence, event.arguments[1]);
  return is_ready ? goroutine : kNone;
}

void Scheduler::run(Thread& thread, std::uint32_t goroutine) {
  thread.goroutine = goroutine;
  goroutines_[goroutine].state = kRunning;
  add(Step::kRun, goroutine, thread.processor);
}

void Scheduler::change(std::uint32_t goroutine, ThreadState state, std::uint64_t reason) {
  goroutines_[goroutine].state = state;
  add(Step::kChange, goroutine, state, reason);
}

void Scheduler::end_goroutine(std::uint32_t goroutine) {
  open_region_count_ -= goroutines_[goroutine].regions.size();
  if (goroutines_[goroutine].stops_world) add(Step::kStopEnd, goroutine);
  add(Step::kExit, goroutine);
  goroutines_by_id_.erase(goroutines_[goroutine].id);
  goroutines_[goroutine] = {};
  goroutine_numbers_.give_back(goroutine);
}

// One that is older than the trace shows its function only at the bottom of its stacks.
void Scheduler::learn_name(std::uint32_t goroutine, std::uint64_t stack) {
  if (goroutines_[goroutine].is_named || !replayed_->tables.reaches_entry(stack)) return;
  goroutines_[goroutine].is_named = true;
  add(Step::kName, goroutine, stack);
}

bool Scheduler::apply_system_call(Thread& thread, const Event& event) {
  if (event.type == Type::kGoCreateSyscall) {
    thread.goroutine = add_goroutine(event.arguments[0], kInSystemCall, false, 0);
    return true;
  }
  if (event.type == Type::kGoSyscallBegin) {
    learn_name(own_goroutine(thread, kRunning), event.arguments[1]);
    require(take_turn(own_processor(thread).sequence, event.arguments[0]),
            "a system call is out of its processor's order");
    own_processor(thread).state = ProcessorState::kInSystemCall;
    change(thread.goroutine, kInSystemCall);
    return true;
  }
  if (event.type == Type::kGoSyscallEnd) {
    run(thread, own_goroutine(thread, kInSystemCall));
    own_processor(thread).state = ProcessorState::kRunning;
    return true;
  }

  // The other two need no processor.
  const bool has_processor = thread.processor != kNone;
  const bool is_blocked = event.type == Type::kGoSyscallEndBlocked;
  if (is_blocked && has_processor && own_processor(thread).state == ProcessorState::kInSystemCall) {
    return false;
  }
  const std::uint32_t goroutine = std::exchange(thread.goroutine, kNone);
  require(goroutine != kNone && goroutines_[goroutine].state == kInSystemCall,
          "a system call ends that never began");
  is_blocked ? change(goroutine, kRunnable) : end_goroutine(goroutine);
  if (!is_blocked && has_processor) {
    release_processor(std::exchange(thread.processor, kNone), ProcessorState::kAbandoned);
  }
  return true;
}

bool Scheduler::take_turn(Sequence& sequence, std::uint64_t number) const {
  if (sequence.generation != generation_count_ || number != sequence.number + 1) return false;
  sequence.number = number;
  return true;
}

std::uint32_t Scheduler::find_goroutine(std::uint64_t id) const {
  const auto found = goroutines_by_id_.find(id);
  return found == goroutines_by_id_.end() ? kNone : found->second;
}

Scheduler::Processor& Scheduler::own_processor(const Thread& thread) {
  require(thread.processor != kNone, "an event's thread has no processor");
  return processors_[thread.processor];
}

std::uint32_t Scheduler::own_goroutine(const Thread& thread, std::optional<ThreadState> state) {
  own_processor(thread);
  require(thread.goroutine != kNone && goroutines_[thread.goroutine].state,
          "an event's thread has no goroutine");
  require(!state || goroutines_[thread.goroutine].state == state,
          "an event does not suit the state of its goroutine");
  return thread.goroutine;
}

}  // namespace tickline::formats::go

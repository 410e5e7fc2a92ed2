// The collector's ranges and the program's annotations: each end must match its begin.

#include <utility>

#include "formats/go/limits.hpp"
#include "formats/go/scheduler.hpp"

namespace tickline::formats::go {
namespace {

void begin_range(bool& is_open) {
  require(!std::exchange(is_open, true), "a range of the collector begins twice");
}

void end_range(bool& is_open) {
  require(std::exchange(is_open, false), "a range of the collector ends that never began");
}

// Each generation repeats the ranges that are open. Returns whether this one is news.
bool confirm_range(bool& is_open, bool is_first_generation) {
  require(is_open || is_first_generation, "a range of the collector goes on that never began");
  return !std::exchange(is_open, true);
}

}  // namespace

bool Scheduler::apply_mark_phase(const Event& event) {
  const std::uint64_t sequence = event.arguments[0];
  if (collection_sequence_ ? sequence != *collection_sequence_ + 1 : event.type == Type::kGcEnd) {
    return false;
  }
  const bool is_first = !collection_sequence_;
  collection_sequence_ = sequence;
  if (event.type == Type::kGcEnd) {
    end_range(is_marking_);
    add(Step::kMarkEnd);
  } else if (event.type == Type::kGcBegin) {
    begin_range(is_marking_);
    add(Step::kMarkBegin, false);
  } else if (confirm_range(is_marking_, is_first)) {
    add(Step::kMarkBegin, true);
  }
  return true;
}

void Scheduler::apply_range(const Thread& thread, const Event& event) {
  const std::uint64_t subject = event.arguments[0];
  switch (event.type) {
    case Type::kStwBegin:
      begin_range(goroutines_[own_goroutine(thread)].stops_world);
      return add(Step::kStopBegin, thread.goroutine, subject);
    case Type::kStwEnd:
      end_range(goroutines_[own_goroutine(thread)].stops_world);
      return add(Step::kStopEnd, thread.goroutine);

    case Type::kSweepActive:
      require(subject < processors_.size(), "an unknown processor sweeps");
      if (confirm_range(processors_[subject].is_sweeping, is_first_generation())) {
        add(Step::kSweepBegin, subject, true);
      }
      return;
    case Type::kSweepBegin:
      begin_range(own_processor(thread).is_sweeping);
      return add(Step::kSweepBegin, thread.processor, false);
    case Type::kSweepEnd:
      end_range(own_processor(thread).is_sweeping);
      return add(Step::kSweepEnd, thread.processor);

    case Type::kAssistActive: {
      const std::uint32_t goroutine = find_goroutine(subject);
      require(goroutine != kNone, "an unknown goroutine assists the collector");
      if (confirm_range(goroutines_[goroutine].is_assisting, is_first_generation())) {
        add(Step::kAssistBegin, goroutine, true);
      }
      return;
    }
    case Type::kAssistBegin:
      begin_range(goroutines_[own_goroutine(thread)].is_assisting);
      return add(Step::kAssistBegin, thread.goroutine, false);
    default:
      end_range(goroutines_[own_goroutine(thread)].is_assisting);
      return add(Step::kAssistEnd, thread.goroutine);
  }
}

void Scheduler::apply_annotation(const Thread& thread, const Event& event) {
  const std::uint32_t goroutine = own_goroutine(thread);
  const auto& arguments = event.arguments;
  const std::uint64_t task = arguments[0];
  std::vector<Region>& regions = goroutines_[goroutine].regions;
  const auto named_region = [&] {
    return Region{task, std::hash<std::string_view>()(replayed_->tables.string(arguments[1]))};
  };
  Skipped& skipped = replayed_->skipped;

  switch (event.type) {
    case Type::kTaskBegin:
      require(!task_lanes_.contains(task), "a task begins twice");
      if (task_lanes_.size() >= kMaxOpenTasks) {
        ++skipped.tasks_over_limit;
        return;
      }
      return add(Step::kTaskBegin, task_lanes_[task] = lanes_.take(), task, arguments[1],
                 arguments[2], arguments[3]);
    case Type::kTaskEnd:
      if (const auto ended = task_lanes_.extract(task)) {
        lanes_.give_back(ended.mapped());
        return add(Step::kTaskEnd, ended.mapped());
      }
      ++skipped.ends_without_begin;
      return;

    case Type::kRegionBegin:
      require(open_region_count_++ < kMaxOpenRegions, "more than 4,000,000 regions are open");
      regions.push_back(named_region());
      learn_name(goroutine, arguments[2]);
      return add(Step::kRegionBegin, goroutine, task, arguments[1], arguments[2]);
    case Type::kRegionEnd:
      if (regions.empty()) {
        ++skipped.ends_without_begin;
        return;
      }
      require(regions.back() == named_region(), "a region ends while another is open inside it");
      regions.pop_back();
      --open_region_count_;
      return add(Step::kRegionEnd, goroutine);

    case Type::kLog:
      return add(Step::kLog, goroutine, task, arguments[1], arguments[2]);
    default:
      return add(Step::kLabel, goroutine, arguments[0]);
  }
}

}  // namespace tickline::formats::go

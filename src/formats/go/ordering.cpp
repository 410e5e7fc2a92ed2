// Merges the threads of a generation: of their next events, the earliest that is ready goes first.

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "formats/go/limits.hpp"
#include "formats/go/scheduler.hpp"

namespace tickline::formats::go {

Replayed Scheduler::replay(const Generation& generation) {
  Replayed replayed{Tables(generation)};
  replayed_ = &replayed;
  ++generation_count_;
  added_samples_ = 0;
  merge_threads(generation);
  add_samples_before(kMaxTime);
  replayed.last_ns = settled_ns_;
  replayed_ = nullptr;
  std::erase_if(threads_, [](const auto& thread) {
    return thread.second.processor == kNone && thread.second.goroutine == kNone;
  });
  return replayed;
}

void Scheduler::merge_threads(const Generation& generation) {
  std::map<std::uint64_t, ThreadEvents> by_thread;
  for (const Batch& batch : generation.batches) {
    if (!Tables::has_timed_events(batch, generation.version)) continue;
    by_thread.try_emplace(batch.thread, replayed_->tables, generation.version)
        .first->second.add(batch);
    require(by_thread.size() <= kMaxThreads, "a generation has more than 65,536 threads");
  }

  struct Head {
    Nanos time_ns;
    ThreadEvents* events;
    Thread* thread;
  };
  // By time. Only the threads that have a processor are busy, so a head moves by a few places.
  std::vector<Head> heads;
  const ThreadEvents* at_fault = nullptr;
  try {
    for (auto& [id, events] : by_thread) {
      at_fault = &events;
      if (events.advance()) heads.push_back({events.event().time_ns, &events, &threads_[id]});
    }
    std::ranges::stable_sort(heads, {}, &Head::time_ns);

    const bool has_samples = !replayed_->tables.samples().empty();
    while (!heads.empty()) {
      if (has_samples) add_samples_before(heads.front().time_ns);
      auto head = heads.begin();
      for (; head != heads.end(); ++head) {
        at_fault = head->events;
        now_ns_ = std::max(head->time_ns, settled_ns_ + 1);
        if (apply(*head->thread, head->events->event())) break;
      }
      if (head == heads.end()) {
        at_fault = heads.front().events;
        throw BadTrace("an event waits for another that never comes");
      }
      settle_time();

      if (!head->events->advance()) {
        heads.erase(head);
        continue;
      }
      const Head moved{head->events->event().time_ns, head->events, head->thread};
      for (; head + 1 != heads.end() && head[1].time_ns < moved.time_ns; ++head) *head = head[1];
      // A thread's next batch may start before its last one ended.
      for (; head != heads.begin() && head[-1].time_ns > moved.time_ns; --head) *head = head[-1];
      *head = moved;
    }
  } catch (const BadTrace& error) {
    throw BadTrace(fmt::format("{} at byte {}", error.what(), at_fault->offset()));
  }
  for (const auto& [id, events] : by_thread) {
    replayed_->skipped.experimental += events.skipped_count();
  }
}

void Scheduler::add_samples_before(Nanos time_ns) {
  const Tables& tables = replayed_->tables;
  for (; added_samples_ < tables.samples().size(); ++added_samples_) {
    const CpuSample& sample = tables.samples()[added_samples_];
    const Nanos sample_ns = tables.to_ns(sample.ticks);
    if (sample_ns >= time_ns) return;
    now_ns_ = std::max(sample_ns, settled_ns_ + 1);
    const std::uint32_t goroutine = find_goroutine(sample.goroutine);
    add(Step::kSample, goroutine == kNone ? kNobody : goroutine,
        sample.processor < kMaxProcessors ? sample.processor : kNobody, sample.stack);
    settle_time();
  }
}

void Scheduler::settle_time() {
  settled_ns_ = now_ns_;
  if (!replayed_->first_ns) replayed_->first_ns = now_ns_;
}

}  // namespace tickline::formats::go

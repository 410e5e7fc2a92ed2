#pragma once

// What happened in a generation, in order, checked, and with nothing left implicit.

#include <array>
#include <memory>
#include <vector>

#include "formats/go/wire.hpp"
#include "model/time.hpp"

namespace tickline::formats::go {

// With the numbers that follow each. A goroutine `g` is a small number, which a later goroutine
// gets once it has ended; `lane` is the same for a task. Strings and stacks are indexes of Tables.
// `predates` says that it began before the trace did.
enum class Step : std::uint8_t {
  kProcessorCount,  // count
  kAppear,          // g, id, ThreadState, predates, stack
  kName,            // g, a stack of its own
  kRun,             // g, p
  kChange,          // g, any other ThreadState, reason
  kExit,            // g
  kRelease,         // p: what is in a system call there loses it
  kLabel,           // g, text
  kAssistBegin,     // g, predates
  kAssistEnd,       // g
  kSweepBegin,      // p, predates
  kSweepEnd,        // p
  kMarkBegin,       // predates
  kMarkEnd,         //
  kStopBegin,       // g, reason
  kStopEnd,         // g
  kHeapSize,        // bytes
  kHeapGoal,        // bytes
  kTaskBegin,       // lane, task, parent, name, stack
  kTaskEnd,         // lane
  kRegionBegin,     // g, task, name, stack
  kRegionEnd,       // g
  kLog,             // g, task, category, text
  kSample,          // g or kNobody, p or kNobody, stack
};

// A generation may have tens of millions of steps. As varints they take about the room that its
// events did.
class Steps {
  struct Chunk {
    std::unique_ptr<std::uint8_t[]> bytes;
    std::uint8_t* end;
  };

 public:
  // Times never fall.
  template <typename... Numbers>
  void add(Nanos time_ns, Step step, Numbers... numbers) {
    constexpr std::size_t kMostBytes = 1 + Cursor::kMaxNumberBytes * (1 + sizeof...(numbers));
    if (chunks_.empty() ||
        chunks_.back().end + kMostBytes > chunks_.back().bytes.get() + kChunkBytes) {
      auto bytes = std::make_unique_for_overwrite<std::uint8_t[]>(kChunkBytes);
      std::uint8_t* const start = bytes.get();
      chunks_.push_back({std::move(bytes), start});
    }
    std::uint8_t* out = chunks_.back().end;
    *out = static_cast<std::uint8_t>(step);
    chunks_.back().end = put_numbers(out + 1, time_ns - last_ns_, numbers...);
    last_ns_ = time_ns;
  }

  // The numbers of a step, which must all be taken.
  class Numbers {
   public:
    template <std::size_t kCount>
    std::array<std::uint64_t, kCount> take() {
      std::array<std::uint64_t, kCount> numbers;
      for (std::uint64_t& number : numbers) number = one();
      return numbers;
    }
    std::uint64_t one() {
      std::uint64_t value = 0;
      for (int shift = 0;; shift += 7) {
        const std::uint64_t group = *next_++;
        value |= (group & 0x7f) << shift;
        if (group < 0x80) return value;
      }
    }

   private:
    friend Steps;
    const std::uint8_t* next_ = nullptr;
  };

  // Calls visit(time_ns, step, numbers) for each step, and now and then report(share_done). Frees
  // the memory as it goes.
  template <typename Visit, typename Report>
  void drain(Visit visit, const Report& report) && {
    Nanos time_ns = 0;
    double done = 0;
    for (Chunk& chunk : chunks_) {
      Numbers numbers;
      for (numbers.next_ = chunk.bytes.get(); numbers.next_ != chunk.end;) {
        const auto step = static_cast<Step>(*numbers.next_++);
        time_ns += static_cast<Nanos>(numbers.one());
        visit(time_ns, step, numbers);
      }
      chunk.bytes.reset();
      report(++done / static_cast<double>(chunks_.size()));
    }
  }

 private:
  static constexpr std::size_t kChunkBytes = 96U << 10;

  std::vector<Chunk> chunks_;
  Nanos last_ns_ = 0;
};

}  // namespace tickline::formats::go

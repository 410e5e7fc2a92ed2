#pragma once

#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "formats/go/generation_reader.hpp"
#include "model/time.hpp"

namespace tickline::formats::go {

// Numbers a table's entries from 1 without holes, whatever their ids. Id 0 has index 0.
class Indexes {
 public:
  void add(std::uint64_t id);
  std::uint32_t of(std::uint64_t id) const {
    return id < small_.size() && small_[id] != kUndefined ? small_[id] : of_large(id);
  }

 private:
  static constexpr std::uint32_t kUndefined = UINT32_MAX;

  std::uint32_t of_large(std::uint64_t id) const;

  std::vector<std::uint32_t> small_{0};  // Go counts its ids up, so they are usually all here.
  std::unordered_map<std::uint64_t, std::uint32_t> large_;
  std::uint32_t count_ = 0;
};

struct StackFrame {
  std::uint32_t function = 0;  // Indexes of strings.
  std::uint32_t file = 0;
  std::uint32_t line = 0;
};

struct CpuSample {
  std::uint64_t ticks = 0;
  std::uint64_t processor = 0;
  std::uint64_t goroutine = 0;
  std::uint32_t stack = 0;
};

// All of a generation but its timed events.
class Tables {
 public:
  // Throws BadTrace.
  explicit Tables(const Generation& generation);

  static bool has_timed_events(const Batch& batch, Version version);

  // These throw BadTrace if the id is not defined, or the time is out of range.
  std::uint32_t string_index(std::uint64_t id) const { return string_indexes_.of(id); }
  std::uint32_t stack_index(std::uint64_t id) const { return stack_indexes_.of(id); }
  Nanos to_ns(std::uint64_t ticks) const {
    const __uint128_t time_ns = ns_per_tick_ != 0 ? __uint128_t{ticks} * ns_per_tick_
                                                  : __uint128_t{ticks} * kSecond / frequency_hz_;
    // Half of the range leaves room to move ties apart.
    require(time_ns <= kMaxTime / 2, "a time is out of range");
    return static_cast<Nanos>(time_ns);
  }

  std::size_t string_count() const { return text_starts_.size() - 1; }
  std::string_view string(std::size_t index) const {
    return {text_.data() + text_starts_[index], text_.data() + text_starts_[index + 1]};
  }
  std::size_t stack_count() const { return stack_starts_.size() - 1; }
  // The innermost frame comes first.
  std::span<const StackFrame> stack(std::size_t index) const {
    return {frames_.data() + stack_starts_[index], frames_.data() + stack_starts_[index + 1]};
  }
  // Whether the stack's outermost frame is where its goroutine started: a deep one is cut short.
  bool reaches_entry(std::size_t index) const {
    return !stack(index).empty() && stack(index).size() < kMaxFrames;
  }
  // By time.
  const std::vector<CpuSample>& samples() const { return samples_; }

 private:
  static constexpr std::size_t kMaxFrames = 128;
  static constexpr std::uint64_t kSecond = 1'000'000'000;

  void read_frequency(Cursor& in);
  void read_sync(Cursor& in);
  void read_string(Cursor& in);
  void read_stack(Cursor& in);
  void read_sample(Cursor& in);

  std::uint64_t frequency_hz_ = 0;
  std::uint64_t ns_per_tick_ = 0;  // If that is a whole number.
  int clock_snapshots_ = 0;
  Indexes string_indexes_;
  std::string text_;
  std::vector<std::uint32_t> text_starts_{0, 0};
  Indexes stack_indexes_;
  std::vector<StackFrame> frames_;
  std::vector<std::uint32_t> stack_starts_{0, 0};
  std::vector<CpuSample> samples_;
};

}  // namespace tickline::formats::go

#include "formats/go/tables.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tickline::formats::go {
namespace {

constexpr std::size_t kMaxStringBytes = 1024;
constexpr std::uint64_t kMaxSmallIdStep = 1 << 16;

Type type_of(const Batch& batch) {
  return static_cast<Type>(batch.payload.front());
}

Type type_of_frequency_batch(Version version) {
  return version >= Version::k25 ? Type::kSync : Type::kFrequency;
}

}  // namespace

void Indexes::add(std::uint64_t id) {
  const bool is_small = id < 2 * std::uint64_t{count_} + kMaxSmallIdStep;
  if (is_small && id >= small_.size()) small_.resize(id + 1, kUndefined);
  require(!large_.contains(id) && !(is_small && small_[id] != kUndefined),
          "a string or a stack is defined twice");
  (is_small ? small_[id] : large_[id]) = ++count_;
}

std::uint32_t Indexes::of_large(std::uint64_t id) const {
  const auto found = large_.find(id);
  require(found != large_.end(), "a string or a stack is used but not defined");
  return found->second;
}

Tables::Tables(const Generation& generation) {
  const auto read_all = [&](Type type, void (Tables::*read_entry)(Cursor&)) {
    for (const Batch& batch : generation.batches) {
      if (type_of(batch) != type) continue;
      Cursor in(batch.payload);
      if (type != Type::kFrequency) in.type();
      try {
        while (in.remaining() > 0) (this->*read_entry)(in);
      } catch (const BadTrace& error) {
        throw BadTrace(fmt::format("{} before byte {}", error.what(),
                                   batch.offset + batch.payload.size() - in.remaining()));
      }
    }
  };
  const Type frequency = type_of_frequency_batch(generation.version);
  read_all(frequency, frequency == Type::kSync ? &Tables::read_sync : &Tables::read_frequency);
  require(frequency_hz_ != 0, "a generation lacks the frequency of its clock");
  require(frequency != Type::kSync || clock_snapshots_ == 1,
          "a generation does not have one snapshot of its clock");
  // Each refers to the one before.
  read_all(Type::kStrings, &Tables::read_string);
  read_all(Type::kStacks, &Tables::read_stack);
  read_all(Type::kCpuSamples, &Tables::read_sample);
  std::ranges::stable_sort(samples_, {}, &CpuSample::ticks);
}

bool Tables::has_timed_events(const Batch& batch, Version version) {
  const Type type = type_of(batch);
  return type != Type::kStrings && type != Type::kStacks && type != Type::kCpuSamples &&
         type != type_of_frequency_batch(version);
}

void Tables::read_frequency(Cursor& in) {
  require(in.type() == Type::kFrequency, "a batch about the clock holds something else");
  require(frequency_hz_ == 0, "a generation has two frequencies");
  frequency_hz_ = in.number();
  require(frequency_hz_ != 0, "the clock's frequency is 0");
  // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): require() has thrown.
  ns_per_tick_ = kSecond % frequency_hz_ == 0 ? kSecond / frequency_hz_ : 0;
}

void Tables::read_sync(Cursor& in) {
  if (Cursor(in).type() != Type::kClockSnapshot) return read_frequency(in);
  in.type();
  for (int field = 0; field < 4; ++field) in.number();  // A capture has no use for wall time.
  ++clock_snapshots_;
}

void Tables::read_string(Cursor& in) {
  require(in.type() == Type::kString, "a batch of strings holds something else");
  string_indexes_.add(in.number());
  const std::uint64_t size = in.number();
  require(size <= kMaxStringBytes, "a string is longer than 1,024 bytes");
  text_ += in.bytes(size);
  text_starts_.push_back(text_.size());
}

void Tables::read_stack(Cursor& in) {
  require(in.type() == Type::kStack, "a batch of stacks holds something else");
  stack_indexes_.add(in.number());
  const std::uint64_t count = in.number();
  require(count <= kMaxFrames, "a stack has more than 128 frames");
  for (std::uint64_t frame = 0; frame < count; ++frame) {
    in.number();  // Its address.
    frames_.push_back({.function = string_index(in.number()),
                       .file = string_index(in.number()),
                       .line = static_cast<std::uint32_t>(in.number())});
  }
  stack_starts_.push_back(frames_.size());
}

void Tables::read_sample(Cursor& in) {
  require(in.type() == Type::kCpuSample, "a batch of samples holds something else");
  const std::uint64_t ticks = in.number();
  in.number();  // Its thread.
  samples_.push_back({.ticks = ticks,
                      .processor = in.number(),
                      .goroutine = in.number(),
                      .stack = stack_index(in.number())});
}

}  // namespace tickline::formats::go

#pragma once

// Blocks of the steps of transactions, trace by trace. docs/format.md lists the columns.

#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "store/codec/columns.hpp"
#include "store/step_data.hpp"

namespace tickline::store {

inline constexpr std::size_t kMaxRunSteps = 1U << 18;
// A run has 2^bits blocks, and the top bits of a trace's key choose among them.
inline constexpr int kMaxRunBits = 8;

// The order of traces in a run.
struct TraceKey {
  std::uint64_t hash = 0;
  std::uint64_t high = 0;  // The two tell the whole id.

  static TraceKey of(TraceId trace) {
    constexpr std::uint64_t kOddFactor = 0x9e3779b97f4a7c15;
    return {(trace.high * kOddFactor + trace.low) * kOddFactor, trace.high};
  }
  std::uint32_t top_bits(int bits) const { return hash >> 32 >> (32 - bits); }
  auto operator<=>(const TraceKey&) const = default;
};

// The id of a row of `step_blocks`.
inline std::int64_t step_block_id(std::int64_t run, std::uint32_t slot) {
  return run << kMaxRunBits | slot;
}

// Steps as the writer holds them, with the attributes and texts that they share.
struct StepBatch {
  struct Entry {
    Step step;
    std::int64_t span_index = 0;
    std::uint32_t first_attribute = 0;
    std::uint32_t attribute_count = 0;
  };
  struct Value {
    std::uint32_t key = 0;  // The number of a text.
    StepAttribute::Type type{};
    std::int64_t bits = 0;  // Of a text: its number.
  };

  std::vector<Entry> steps;
  std::vector<Value> attributes;
  ByteWriter characters;
  std::vector<std::uint32_t> text_ends{0};  // Texts are numbered from 1.
};

class StepEncoder {
 public:
  explicit StepEncoder(const StepBatch& batch);

  // Takes positions in the batch, in the order of their traces' keys.
  Bytes encode(std::span<const std::uint32_t> positions);

 private:
  void put_trace(std::span<const std::uint32_t> positions);
  void put_reference(std::size_t column, StepId id, std::span<const std::uint32_t> earlier);
  void put_attribute(const StepBatch::Value& attribute);
  std::uint32_t number_in_block(std::uint32_t text);

  const StepBatch& batch_;
  std::vector<ByteWriter> columns_;
  StepBatch::Entry previous_;
  std::vector<std::uint32_t> numbers_in_block_;  // By text of the batch; counted from 1.
  std::vector<std::uint32_t> block_texts_;
};

// A decoded block. Its steps point into it, until the next decode().
class StepBlock {
 public:
  struct Limits {
    std::size_t tracks = 0;
    std::size_t sites = 0;
  };
  struct Trace {
    TraceKey key;
    std::span<const StoredStep> steps;
  };

  // Throws Damage.
  void decode(ByteSpan blob, Limits limits, std::uint32_t capture);

  std::span<const Trace> traces() const { return traces_; }
  std::span<const StoredStep> steps() const { return steps_; }

 private:
  void decode_texts();
  void decode_attributes();
  void decode_traces();
  void decode_steps(Limits limits, std::uint32_t capture);

  std::optional<UnpackedColumns> columns_;
  std::vector<HashedText> texts_;
  std::vector<StepAttribute> attributes_;
  std::vector<StoredStep> steps_;
  std::vector<Trace> traces_;
};

}  // namespace tickline::store

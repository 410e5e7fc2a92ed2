#pragma once

// A transaction with its critical path. docs/transactions.md gives the rules.

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>

#include "store/step_data.hpp"

namespace tickline::store {
class Reader;
}

namespace tickline::analysis {

inline constexpr std::uint32_t kNoStep = UINT32_MAX;

enum class Outcome : std::uint8_t {
  kCompleted,
  kFailed,
  kAbandoned,
  kNoUpdate,    // An action that changed nothing on the screen.
  kIncomplete,  // Its root is not in the data, or never ended.
};
inline constexpr std::size_t kOutcomeCount = 5;

// What the data of a transaction lacks, or has wrong.
enum class Missing : std::uint8_t {
  kRoot,
  kParent,
  kUnfinished,
  kServe,   // Nobody is seen to answer a request on the path.
  kSignal,  // What ended a wait on the path.
  kCycle,
  kDuplicate,  // Different steps have one id.
  kClock,      // A step was moved, because its times contradict its parent's.
};
inline constexpr std::size_t kMissingCount = 8;

struct MissingSet {
  std::uint8_t bits = 0;

  void add(Missing what) { bits |= 1U << raw(what); }
  bool has(Missing what) const { return (bits >> raw(what) & 1U) != 0; }
};

// A step on its transaction's own time, on which the root starts at 0.
struct PlacedStep {
  const store::StoredStep* stored = nullptr;
  Nanos start_ns = 0;
  Nanos end_ns = 0;
  // Of its clock against its parent's. None if nothing relates the two.
  std::optional<Nanos> clock_error_ns = 0;
  std::uint32_t parent = kNoStep;
  std::uint32_t cause = kNoStep;
  std::uint32_t depth = 0;
  std::uint32_t service = 0;  // Equal for equal names.
  bool is_detached = false;   // Its parent is missing, so it hangs under the root.
  bool is_split = false;      // A request whose uplink and downlink are told apart.
  bool is_on_path = false;
};

// A stretch of the critical path.
struct Segment {
  std::uint32_t step = 0;
  Category category = Category::kApp;
  bool is_unexplained = false;  // The steps that would tell what happened here are missing.
  Nanos start_ns = 0;
  Nanos duration_ns = 0;

  bool operator==(const Segment&) const = default;
};

using Breakdown = std::array<Nanos, kCategoryCount>;

struct Transaction {
  TraceId trace;
  Outcome outcome = Outcome::kCompleted;
  MissingSet missing;
  Nanos start_ns = 0;  // In capture time.
  std::optional<Nanos> delay_ns;
  std::span<const PlacedStep> steps;  // Depth first from the root, siblings by their start.
  std::span<const Segment> segments;  // From 0 to the delay, with no gap.

  const store::StoredStep& root() const { return *steps.front().stored; }
  // From the first start of a step to the last end.
  TimeRange extent() const;
};

// The transaction is valid during the call only.
using VisitTransaction = std::function<void(const Transaction&)>;

void for_each_transaction(store::Reader& reader, const VisitTransaction& visit);

// A trace has a transaction for each of its roots; those that have no parent come first. Returns
// false if there is no such trace.
bool for_each_transaction_of(store::Reader& reader, TraceId trace, const VisitTransaction& visit);

inline bool is_mark(StepKind kind) {
  return kind >= StepKind::kSignal && kind <= StepKind::kAbandon;
}

}  // namespace tickline::analysis

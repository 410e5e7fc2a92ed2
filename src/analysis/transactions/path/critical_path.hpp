#pragma once

#include <span>
#include <vector>

#include "analysis/transactions/transaction.hpp"

namespace tickline::analysis {

// Walks backwards from the end of a transaction to its start, always to what was waited for: down
// into the child that ended last, from the end of a wait to its signal, and from the start of a
// step up to its parent.
//
// Where to go is decided by the steps' own times, which may overlap. Time is handed out by a cursor
// that only moves back and stops at 0, so the segments add up to the delay whatever the times are.
class CriticalPath {
 public:
  // Starts at the end of the step `last`, marks the steps that it passes, and adds to `missing`.
  // The segments are valid until the next call.
  std::span<const Segment> walk(std::span<PlacedStep> steps, std::uint32_t last, Nanos delay_ns,
                                MissingSet& missing);

 private:
  struct State {
    Nanos from_ns = 0;  // Its start, but not before its parent's.
    Nanos first_serve_ns = INT64_MAX;
    Nanos last_serve_ns = INT64_MIN;
    std::uint32_t subtree_end = 0;
    std::uint32_t next_child = kNoStep;  // In children_.
    std::uint32_t left_to = kNoStep;     // Once its start is passed: itself, or such an ancestor.
    bool has_request = false;
    bool has_unfinished_serve = false;
    bool has_followed_cause = false;
  };
  // One that its parent may have waited for.
  struct Child {
    std::uint32_t parent = 0;
    std::uint32_t step = 0;
    Nanos until_ns = 0;  // Its end, but not after its parent's.
    Nanos slack_ns = 0;  // By how much it may seem to overlap what came after it.
  };

  void prepare();
  void offer_as_child(std::uint32_t index);
  const Child* take_child(std::uint32_t parent, Nanos reach_ns);
  bool take_cause(std::uint32_t index);
  std::uint32_t leave(std::uint32_t index);

  // Each gives the time from `from_ns` to the cursor to a step.
  void spend_in(std::uint32_t index, Nanos from_ns);
  void spend_before(std::uint32_t index, Nanos from_ns);
  void spend(std::uint32_t index, Category category, bool is_unexplained, Nanos from_ns);

  std::span<PlacedStep> steps_;
  std::vector<State> states_;
  std::vector<Child> children_;  // By parent, the latest first.
  std::vector<Segment> segments_;
  Nanos cursor_ns_ = 0;
  MissingSet missing_;
};

}  // namespace tickline::analysis

#pragma once

#include <span>
#include <vector>

#include "analysis/transactions/transaction.hpp"

namespace tickline::analysis {

// The steps of one trace as trees, whatever their ids say. It does not depend on their order.
class StepForest {
 public:
  struct Node {
    StepId id = 0;
    const store::StoredStep* stored = nullptr;
    std::uint32_t parent = kNoStep;
    std::uint32_t first_child = kNoStep;
    std::uint32_t next_sibling = kNoStep;
    MissingSet missing;
    bool is_detached = false;
  };

  void build(std::span<const store::StoredStep> steps);

  const std::vector<Node>& nodes() const { return nodes_; }
  // Those that never had a parent first, then by their start.
  const std::vector<std::uint32_t>& roots() const { return roots_; }
  // kNoStep if there is none.
  std::uint32_t find(StepId id) const;

 private:
  void drop_duplicates();
  void break_cycles();
  void choose_roots();

  std::vector<Node> nodes_;  // By id.
  std::vector<std::uint32_t> roots_;
  std::vector<std::uint32_t> first_reached_from_;
};

}  // namespace tickline::analysis

#pragma once

#include <span>
#include <vector>

#include "analysis/transactions/labels.hpp"

namespace tickline::analysis {

// Tells a transaction's shape and its path, without regard to times. The ids are the same in every
// capture.
class Outline {
 public:
  void describe(const Transaction& transaction, LabelTable& table);

  // One for each step.
  const std::vector<LabelId>& labels() const { return labels_; }
  // The tree of labels and kinds, whatever the order of siblings.
  std::uint64_t shape_id() const { return shape_id_; }

  // The labels on the critical path, each once, in the order of the steps. Marks are left out.
  const std::vector<LabelId>& path() const { return path_; }
  std::uint64_t path_id() const { return path_id_; }
  // The own time of each of them.
  const std::vector<Nanos>& path_times_ns() const { return path_times_ns_; }

 private:
  std::vector<LabelId> labels_;
  std::vector<std::uint64_t> below_;
  std::uint64_t shape_id_ = 0;
  std::vector<LabelId> path_;
  std::vector<Nanos> path_times_ns_;
  std::vector<std::uint32_t> place_in_path_;  // By label.
  std::uint64_t path_id_ = 0;
};

}  // namespace tickline::analysis

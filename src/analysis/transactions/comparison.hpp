#pragma once

// One transaction against its group, and one group against another.

#include <array>
#include <vector>

#include "analysis/diff/diff.hpp"
#include "analysis/transactions/statistics.hpp"

namespace tickline::analysis {

struct PartChange {
  Label label;
  Category category = Category::kApp;
  Nanos before_ns = 0;
  Nanos after_ns = 0;

  Nanos change_ns() const { return after_ns - before_ns; }
};

struct TransactionExplanation {
  Nanos typical_ns = 0;
  double rank = 0;  // The share of its group that is faster.
  // From the typical one to this one, the largest gain first. The changes add up to the difference.
  std::vector<PartChange> causes;
  std::vector<const Factor*> factors;  // Of the group, where this one has the slow value.
};

// The transaction needs a delay, and the group a measured transaction.
TransactionExplanation explain_transaction(const store::Catalog& catalog,
                                           const Transaction& transaction, const Survey& survey,
                                           const TransactionGroup& group);

// It points into the two surveys.
struct GroupChange {
  const Label* label = nullptr;
  const TransactionGroup* before = nullptr;  // None if it is new.
  const TransactionGroup* after = nullptr;   // None if it is gone.
  DiffStatus status = DiffStatus::kSame;
  std::array<Change, kDelayPercentiles.size()> changes;
  std::vector<PartChange> parts;  // Means, the largest change either way first.

  bool has_both() const {
    return before != nullptr && after != nullptr && before->measured_count > 0 &&
           after->measured_count > 0;
  }
};

// What has changed comes first. `threshold` is the least change of the median, as a share.
std::vector<GroupChange> compare_surveys(const Survey& before, const Survey& after,
                                         double threshold);

}  // namespace tickline::analysis

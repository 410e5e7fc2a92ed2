#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/check/exact_ranks.hpp"
#include "reports/gates/check/trial.hpp"

namespace tickline::reports {

// Limits on the mean, the percentiles and the maximum of some values.
struct SpreadLimits {
  struct Row {
    Subject subject;
    analysis::Distribution values;  // A row that has none is passed over.
  };

  enum class Exactness {
    kAlways,
    kNearALimit,  // For when a scan is costly. The outcome is the same.
  };

  std::optional<Limit> mean;
  std::vector<Limit> percentiles;
  std::optional<Limit> max;

  // The keys are `prefix` and mean, max, p50 and so on.
  static SpreadLimits read(BudgetTable& table, Quantity quantity, const std::string& prefix = {});

  bool is_empty() const { return !mean && percentiles.empty() && !max; }
  void hold(Trial& trial, const std::vector<Row>& rows, const analysis::RowScan& scan,
            Exactness exactness) const;
  // Of one row, exactly. Returns its values.
  analysis::Distribution hold(
      Trial& trial, const Subject& subject,
      const std::function<void(const std::function<void(double)>&)>& scan) const;
};

}  // namespace tickline::reports

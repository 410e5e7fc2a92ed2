#include "reports/gates/check/spread_limits.hpp"

namespace tickline::reports {

SpreadLimits SpreadLimits::read(BudgetTable& table, Quantity quantity, const std::string& prefix) {
  return {table.limit(prefix + "mean", quantity), table.percentile_limits(prefix, quantity),
          table.limit(prefix + "max", quantity)};
}

void SpreadLimits::hold(Trial& trial, const std::vector<Row>& rows, const analysis::RowScan& scan,
                        Exactness exactness) const {
  std::vector<analysis::RankedValue> found(rows.size() * percentiles.size());
  const auto found_at = [&](std::size_t row, std::size_t percentile) -> analysis::RankedValue& {
    return found[row * percentiles.size() + percentile];
  };
  std::vector<analysis::WantedRank> wanted;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (std::size_t i = 0; i < percentiles.size() && rows[row].values.count > 0; ++i) {
      const Limit& limit = percentiles[i];
      analysis::RankedValue& value = found_at(row, i);
      value = rows[row].values.percentile(limit.parts_per_million);
      if (exactness == Exactness::kAlways || limit.allows(value.low) != limit.allows(value.high)) {
        wanted.push_back({row, &value});
      }
    }
  }
  analysis::make_exact(wanted, scan);

  for (std::size_t row = 0; row < rows.size(); ++row) {
    const auto& [subject, values] = rows[row];
    if (values.count == 0) continue;
    if (mean) trial.hold(subject, *mean, values.mean());
    for (std::size_t i = 0; i < percentiles.size(); ++i) {
      const analysis::RankedValue& value = found_at(row, i);
      trial.hold(subject, percentiles[i], value.middle()).is_exact = value.is_exact();
    }
    if (max) trial.hold(subject, *max, values.max);
  }
}

analysis::Distribution SpreadLimits::hold(
    Trial& trial, const Subject& subject,
    const std::function<void(const std::function<void(double)>&)>& scan) const {
  analysis::DistributionBuilder builder;
  scan([&](double value) { builder.add(value); });
  const std::vector<Row> rows{{subject, builder.build()}};
  hold(
      trial, rows,
      [&](const analysis::VisitRowValue& visit) { scan([&](double value) { visit(0, value); }); },
      Exactness::kAlways);
  return rows[0].values;
}

}  // namespace tickline::reports

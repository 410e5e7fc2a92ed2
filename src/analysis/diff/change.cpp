#include "analysis/diff/change.hpp"

#include <cmath>

namespace tickline::analysis {
namespace {

// Some clocks step by 10 ns, at each end of a zone.
constexpr double kClockSlackNs = 20;

// Values that follow one another are correlated: one busy second slows thousands of zones, which
// their number would take for proof. A change in the program shows all through the run.
bool lasts(const SeriesProfile& before, const SeriesProfile& after, std::size_t percentile,
           double direction, double least_share) {
  int shared = 0;
  int agreeing = 0;
  for (std::size_t part = 0; part < kRunParts; ++part) {
    if (!before.is_in_part[part] || !after.is_in_part[part]) continue;
    const double was = before.percentiles[percentile].by_part[part];
    const double is = after.percentiles[percentile].by_part[part];
    ++shared;
    if ((is - was) * direction > least_share * std::abs(was)) ++agreeing;
  }
  return 4 * agreeing >= 3 * shared;
}

}  // namespace

std::optional<double> share_of_change(double before, double after) {
  if (before == after) return 0;
  return before == 0 ? std::nullopt : std::optional((after - before) / std::abs(before));
}

Change percentile_change(const SeriesProfile& before, const SeriesProfile& after,
                         std::size_t percentile, double threshold) {
  const Estimate& was = before.percentiles[percentile];
  const Estimate& is = after.percentiles[percentile];
  const double difference = is.value.middle() - was.value.middle();
  const std::optional<double> share = share_of_change(was.value.middle(), is.value.middle());
  const double slack = after.unit == PlotUnit::kNanoseconds ? kClockSlackNs : 0;
  if (std::abs(difference) <= slack || (share && std::abs(*share) <= threshold)) {
    return {share, Verdict::kSame};
  }
  if (!was.likely || !is.likely) return {share, Verdict::kTooFew};
  const bool is_up = difference > 0;
  const bool is_apart =
      is_up ? is.likely->low > was.likely->high : is.likely->high < was.likely->low;
  if (!is_apart || !lasts(before, after, percentile, is_up ? 1 : -1, threshold / 2)) {
    return {share, Verdict::kNoise};
  }
  return {share, is_up ? Verdict::kUp : Verdict::kDown};
}

Change count_change(std::int64_t before, std::int64_t after, double scale, double threshold) {
  const double expected = static_cast<double>(before) * scale;
  const double difference = static_cast<double>(after) - expected;
  const std::optional<double> share = share_of_change(expected, static_cast<double>(after));
  if (share && std::abs(*share) <= threshold) return {share, Verdict::kSame};
  // The variance of a count of chance events is the count.
  const double deviation = std::sqrt(static_cast<double>(after) + expected * scale);
  if (std::abs(difference) <= 3 * deviation) return {share, Verdict::kNoise};
  return {share, difference > 0 ? Verdict::kUp : Verdict::kDown};
}

}  // namespace tickline::analysis

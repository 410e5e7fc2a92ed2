#include "analysis/diff/change.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace tickline::analysis {
namespace {

// Some clocks step by 10 ns, at each end of a zone.
constexpr double kClockSlackNs = 20;
constexpr double kLeastChangeOverWander = 2.5;
constexpr double kThresholdsBeyondDoubt = 3;
// One stall of the machine can move a higher percentile, or the mean, by any amount.
constexpr std::int64_t kHighestStallProofPartsPerMillion = 900'000;

// Close to the logarithm of the ratio, but defined for zero and for negative values too.
double relative_difference(double from, double to) {
  return from == to ? 0 : 2 * (to - from) / (std::abs(from) + std::abs(to));
}

// A percentile or the mean of one run.
struct Measure {
  const SeriesProfile& series;
  const Estimate& estimate;
};

// How the measure moved between the matching parts of the two runs, ascending. `direction` is the
// sign of the whole change, and counts as positive.
std::vector<double> moves_by_part(const Measure& before, const Measure& after, double direction) {
  std::vector<double> moves;
  for (std::size_t part = 0; part < kRunParts; ++part) {
    if (!before.series.is_in_part[part] || !after.series.is_in_part[part]) continue;
    moves.push_back(direction * relative_difference(before.estimate.by_part[part],
                                                    after.estimate.by_part[part]));
  }
  std::sort(moves.begin(), moves.end());
  return moves;
}

// Values that follow one another are correlated: one busy second slows thousands of zones, which
// their number would take for proof. Most changes in a program show all through the run.
bool lasts(const std::vector<double>& moves, double threshold) {
  const double least = relative_difference(1, 1 + threshold / 2);
  return 4 * std::ranges::count_if(moves, [&](double move) { return move > least; }) >=
         3 * std::ssize(moves);
}

double sampling_variance(const Interval& likely) {
  return std::pow(relative_difference(likely.low, likely.high) / (2 * kDeviationsAt95), 2);
}

// A machine whose speed wanders within a run also wanders between runs, and that does not average
// out. The wander is the moves' scatter, less what the parts' small samples explain.
bool stands_out(const std::vector<double>& moves, const Interval& was, const Interval& is,
                double threshold) {
  if (moves.size() < 3) return true;
  if (moves.front() > relative_difference(1, 1 + kThresholdsBeyondDoubt * threshold)) return true;
  const auto count = static_cast<double>(moves.size());
  const double mean = std::accumulate(moves.begin(), moves.end(), 0.0) / count;
  double variance = 0;
  for (const double move : moves) variance += std::pow(move - mean, 2) / (count - 1);
  const double by_chance = count * (sampling_variance(was) + sampling_variance(is));
  const double median = (moves[(moves.size() - 1) / 2] + moves[moves.size() / 2]) / 2;
  return median > kLeastChangeOverWander * std::sqrt(std::max(variance - by_chance, 0.0));
}

// Whether one run is far above even the worst part of the other. That need not last to count.
bool towers_over(const Measure& higher, const Measure& lower) {
  double worst = lower.estimate.likely.value().high;
  for (std::size_t part = 0; part < kRunParts; ++part) {
    if (lower.series.is_in_part[part]) worst = std::max(worst, lower.estimate.by_part[part]);
  }
  return worst >= 0 && higher.estimate.likely.value().low > kBeyondABusyMachine * worst;
}

Change change_of(const Measure& before, const Measure& after, double threshold,
                 bool is_stall_proof) {
  const Estimate& was = before.estimate;
  const Estimate& is = after.estimate;
  const double difference = is.value.middle() - was.value.middle();
  const std::optional<double> share = share_of_change(was.value.middle(), is.value.middle());
  const double slack = after.series.unit == PlotUnit::kNanoseconds ? kClockSlackNs : 0;
  if (std::abs(difference) <= slack || (share && std::abs(*share) <= threshold)) {
    return {share, Verdict::kSame};
  }
  if (!was.likely || !is.likely) return {share, Verdict::kTooFew};
  const bool is_up = difference > 0;
  const bool is_apart =
      is_up ? is.likely->low > was.likely->high : is.likely->high < was.likely->low;
  if (!is_apart) return {share, Verdict::kChance};
  const std::vector<double> moves = moves_by_part(before, after, is_up ? 1 : -1);
  const bool is_steady =
      lasts(moves, threshold) && stands_out(moves, *was.likely, *is.likely, threshold);
  const bool is_towering =
      is_stall_proof && (is_up ? towers_over(after, before) : towers_over(before, after));
  if (!is_steady && !is_towering) return {share, Verdict::kUnsteady};
  return {share, is_up ? Verdict::kUp : Verdict::kDown};
}

}  // namespace

std::optional<double> share_of_change(double before, double after) {
  if (before == after) return 0;
  return before == 0 ? std::nullopt : std::optional((after - before) / std::abs(before));
}

Change percentile_change(const SeriesProfile& before, const SeriesProfile& after,
                         std::size_t percentile, double threshold) {
  return change_of(
      {before, before.percentiles[percentile]}, {after, after.percentiles[percentile]}, threshold,
      kComparedPercentiles[percentile].parts_per_million <= kHighestStallProofPartsPerMillion);
}

Change mean_change(const SeriesProfile& before, const SeriesProfile& after, double threshold) {
  return change_of({before, before.mean}, {after, after.mean}, threshold, false);
}

Change count_change(std::int64_t before, std::int64_t after, double scale, double threshold) {
  const double expected = static_cast<double>(before) * scale;
  const double difference = static_cast<double>(after) - expected;
  const std::optional<double> share = share_of_change(expected, static_cast<double>(after));
  if (share && std::abs(*share) <= threshold) return {share, Verdict::kSame};
  // The variance of a count of chance events is the count.
  const double deviation = std::sqrt(static_cast<double>(after) + expected * scale);
  if (std::abs(difference) <= 3 * deviation) return {share, Verdict::kChance};
  return {share, difference > 0 ? Verdict::kUp : Verdict::kDown};
}

}  // namespace tickline::analysis

#include "analysis/transactions/factors/variance.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace tickline::analysis {
namespace {

// In units of what one class explains by chance. Chance gets this far about once in 500 times.
constexpr double kBeyondChance = 8;
constexpr std::size_t kMostRanges = 32;
constexpr std::size_t kLeastInARange = 10;

// Few transactions tell little of their own scatter, so the bar rises as Student's t does.
double beyond_chance(double count) {
  const double freedom = std::max(count - 2, 1.0);
  return freedom * std::expm1((kBeyondChance + 1) / (freedom - 0.5)) - 1;
}

}  // namespace

void Moments::add(const Moments& other, double times) {
  count += times * other.count;
  weight += times * other.weight;
  sum += times * other.sum;
  squares += times * other.squares;
  weight2 += times * other.weight2;
  sum2 += times * other.sum2;
  squares2 += times * other.squares2;
}

Moments Moments::without(const Moments& other) const {
  if (other.count >= count) return {};
  Moments rest = *this;
  rest.add(other, -1);
  return rest;
}

double Moments::by_chance() const {
  if (count < 2) return between();
  const double scatter = squares2 - 2 * mean() * sum2 + mean() * mean() * weight2;
  return std::max(scatter, 0.0) / weight * count / (count - 1);
}

DelayVariance::DelayVariance(std::span<const SampledTransaction> sample)
    : beyond_chance_(beyond_chance(static_cast<double>(sample.size()))) {
  // From the first, so that equal delays give exactly no variance.
  const auto from_first = [&](const SampledTransaction& row) {
    return static_cast<double>(row.delay_ns - sample.front().delay_ns);
  };
  Moments offsets;
  for (const SampledTransaction& row : sample) {
    offsets.add({.weight = row.weight, .sum = row.weight * from_first(row)});
  }
  if (!sample.empty()) mean_ns_ = static_cast<double>(sample.front().delay_ns) + offsets.mean();
  rows_.reserve(sample.size());
  for (const SampledTransaction& row : sample) {
    const double weight = row.weight;
    const double sum = weight * (from_first(row) - offsets.mean());
    all_.add(rows_.emplace_back(
        Moments{1, weight, sum, sum * sum / weight, weight * weight, weight * sum, sum * sum}));
  }
}

double DelayVariance::share_if_sure(double squares) const {
  const double share = std::clamp(squares / all_.squares, 0.0, 1.0);
  return share > beyond_chance_ * (1 - share) * all_.by_chance() / all_.squares ? share : 0;
}

double DelayVariance::explained_by(std::span<const Moments> classes) const {
  double squares = 0;
  double chance = 0;
  double count = 0;
  for (const Moments& one : classes) {
    if (one.count < 2) continue;
    squares += one.between();
    chance += one.by_chance();
    ++count;
  }
  // What chance gives varies too. Three deviations of it keep a fine division, such as by session,
  // behind the coarse one that it refines, such as by region.
  const double margin = count > 2 ? 3 * std::sqrt(2 * (count - 2)) * chance / count : 0;
  return share_if_sure(squares - chance - margin);
}

double DelayVariance::explained_by(const Moments& some) const {
  return explained_by(std::array{some, all_.without(some)});
}

std::vector<Moments> DelayVariance::of_levels(const Column& column) const {
  std::vector<Moments> levels(column.levels.size());
  for (const Column::Entry& entry : column.entries) levels[entry.level].add(rows_[entry.row]);
  return levels;
}

Moments DelayVariance::of_holders(const Column& column) const {
  Moments holders;
  for (const Column::Holder& holder : column.holders) holders.add(rows_[holder.row]);
  return holders;
}

Split DelayVariance::by_presence(const Column& column) const {
  const Moments holders = of_holders(column);
  if (holders.mean() > 0) return {explained_by(holders), Split::Side::kPresent, 0, holders};
  return {explained_by(holders), Split::Side::kAbsent, 0, all_.without(holders)};
}

Split DelayVariance::by_levels(const Column& column) const {
  std::vector<Moments> classes = of_levels(column);
  classes.push_back(all_.without(of_holders(column)));
  // The slow one is that whose mean is most surely high.
  const auto slowest = std::ranges::max_element(classes, {}, [](const Moments& one) {
    const bool is_slow = one.count > 0 && one.mean() > 0;
    return std::pair(is_slow,
                     is_slow ? one.mean() - 2 * std::sqrt(one.by_chance() / one.weight) : 0);
  });
  const auto level = static_cast<std::uint32_t>(slowest - classes.begin());
  if (level == column.levels.size())
    return {explained_by(classes), Split::Side::kAbsent, 0, *slowest};
  return {explained_by(classes), Split::Side::kEqual, level, *slowest};
}

Split DelayVariance::by_any_level(const Column& column) const {
  Split best = by_presence(column);
  const std::vector<Moments> levels = of_levels(column);
  // The best of many tries is better by chance.
  const double luck = 2 * std::log(static_cast<double>(levels.size())) * all_.by_chance();
  for (std::uint32_t level = 0; level < levels.size(); ++level) {
    if (levels[level].mean() <= 0) continue;
    const double share = explained_by(levels[level]);
    const double earned = share_if_sure(share * all_.squares - (1 - share) * luck);
    if (earned > best.variance_explained)
      best = {earned, Split::Side::kEqual, level, levels[level]};
  }
  return best;
}

// Each delay is predicted by the line through the others, so that one far point earns nothing.
double DelayVariance::explained_by_line(const Column& column) const {
  const Moments holders = of_holders(column);
  double mean_x = 0;
  for (const Column::Holder& holder : column.holders) {
    mean_x += rows_[holder.row].weight / holders.weight * column.number_of(holder);
  }
  double xx = 0;
  double xy = 0;
  for (const Column::Holder& holder : column.holders) {
    const double x = column.number_of(holder) - mean_x;
    xx += rows_[holder.row].weight * x * x;
    xy += rows_[holder.row].sum * x;
  }
  double unexplained = 0;
  for (const Column::Holder& holder : column.holders) {
    const Moments& row = rows_[holder.row];
    const double x = column.number_of(holder) - mean_x;
    const double leverage = row.weight * (1 / holders.weight + x * x / xx);
    if (!(leverage < 0.999999)) return 0;
    const double error = (row.mean() - holders.mean() - xy / xx * x) / (1 - leverage);
    unexplained += row.weight * error * error;
  }
  const Moments rest = all_.without(holders);
  const double squares = holders.squares - unexplained + rest.between() - rest.by_chance();
  return std::isfinite(squares) ? share_if_sure(squares) : 0;
}

Split DelayVariance::by_number(const Column& column) const {
  std::vector<std::pair<double, std::uint32_t>> order;
  order.reserve(column.holders.size());
  for (const Column::Holder& holder : column.holders) {
    order.emplace_back(column.number_of(holder), order.size());
  }
  std::ranges::sort(order);

  const Moments holders = of_holders(column);
  const std::size_t range_size = std::max(kLeastInARange, order.size() / kMostRanges);
  std::vector<Moments> ranges{all_.without(holders), {}};
  Split best = by_presence(column);
  double best_share = best.variance_explained;
  Moments low;
  for (std::size_t i = 0; i < order.size(); ++i) {
    const Column::Holder& holder = column.holders[order[i].second];
    low.add(rows_[holder.row]);
    ranges.back().add(rows_[holder.row]);
    if (i + 1 == order.size() || order[i + 1].first == order[i].first) continue;
    if (ranges.back().count >= static_cast<double>(range_size)) ranges.emplace_back();
    const Moments high = holders.without(low);
    const bool is_high = high.mean() > low.mean();
    const Moments& slow = is_high ? high : low;
    const double share = (slow.between() + all_.without(slow).between()) / all_.squares;
    if (slow.mean() <= 0 || share <= best_share) continue;
    best_share = share;
    best = {0, is_high ? Split::Side::kAtLeast : Split::Side::kAtMost,
            is_high ? column.holders[order[i + 1].second].level : holder.level, slow};
  }
  best.variance_explained = std::max(explained_by(ranges), explained_by_line(column));
  return best;
}

}  // namespace tickline::analysis

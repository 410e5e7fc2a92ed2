#include "analysis/transactions/factors/factors.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "analysis/transactions/condition.hpp"
#include "analysis/transactions/factors/false_causes.hpp"
#include "analysis/transactions/factors/variance.hpp"

namespace tickline::analysis {
namespace {

using Reason = SetAside::Reason;
using Side = Split::Side;
using RowSet = std::vector<bool>;

constexpr double kLeastVarianceExplained = 0.01;
// By how much more a number must explain as a quantity than as a choice among a few values.
constexpr double kLeastGainAsQuantity = 0.02;
constexpr std::size_t kListedValues = 12;

struct Candidate {
  Factor factor;
  RowSet slow_rows;     // On the slow side of it.
  RowSet carrier_rows;  // That have a step of the kind that carries it.
  double explained_by_carrier = 0;
  bool is_discounted = false;             // By that.
  std::optional<std::string> comes_with;  // The factor that brings about its step.
};

// Whether two sets are nearly the same, or nearly each other's complement.
bool coincide(const RowSet& a, const RowSet& b) {
  std::array<double, 4> counts{};
  for (std::size_t row = 0; row < a.size(); ++row) ++counts[(a[row] ? 2 : 0) + (b[row] ? 1 : 0)];
  const auto [neither, only_b, only_a, both] = counts;
  const double agreement = both * neither - only_a * only_b;
  return agreement * agreement >
         0.8 * (both + only_a) * (both + only_b) * (neither + only_a) * (neither + only_b);
}

AttributeSummary summary_of(const std::string& key, const Column& column) {
  std::vector<std::uint32_t> order(column.levels.size());
  std::iota(order.begin(), order.end(), 0);
  const auto listed =
      order.begin() + static_cast<std::ptrdiff_t>(std::min(order.size(), kListedValues));
  std::ranges::partial_sort(order, listed, {}, [&](std::uint32_t level) {
    return std::pair(~column.levels[level].count, level);
  });
  AttributeSummary summary{key, std::ssize(column.holders), std::ssize(column.levels)};
  for (auto level = order.begin(); level != listed; ++level) {
    summary.values.push_back({column.text_of(*level), column.levels[*level].count});
  }
  return summary;
}

class FactorSearch {
 public:
  explicit FactorSearch(std::span<const SampledTransaction> sample)
      : sample_(sample), variance_(sample) {}

  // Keys come in order.
  void examine(const std::string& key, std::vector<CellPlace>& places) {
    const KeyMeaning meaning(key);
    const Column whole(sample_, places);
    found_.attributes.push_back(summary_of(key, whole));
    if (!variance_.varies()) return;
    const auto label = [&](CellPlace place) { return whole.label_at(place); };
    const bool has_one_label = std::ranges::all_of(
        places, [&](CellPlace place) { return label(place) == label(places.front()); });
    const std::size_t earlier_candidates = candidates_.size();
    reason_.reset();
    consider(key, meaning, whole,
             has_one_label ? std::optional(label(places.front())) : std::nullopt, false);
    // The same value may matter on one step and not on another.
    if (!has_one_label) std::ranges::stable_sort(places, {}, label);
    for (auto first = places.begin(); !has_one_label && first != places.end();) {
      const auto last = std::ranges::upper_bound(first, places.end(), label(*first), {}, label);
      consider(key, meaning, Column(sample_, {first, last}), label(*first), true);
      first = last;
    }
    if (reason_ && candidates_.size() == earlier_candidates)
      found_.set_aside.push_back({key, *reason_});
  }

  Factors finish() {
    rank();
    for (Candidate& candidate : candidates_) discount_carrier(candidate);
    rank();
    std::set<std::string> keys;
    for (Candidate& candidate : candidates_) {
      if (!keys.insert(candidate.factor.key).second) continue;
      if (candidate.factor.variance_explained >= kLeastVarianceExplained) {
        found_.ranked.push_back(std::move(candidate.factor));
      } else {
        found_.set_aside.push_back(
            {candidate.factor.key, Reason::kComesWith, candidate.comes_with});
      }
    }
    found_.sampled = sample_.size();
    return std::move(found_);
  }

 private:
  // `is_shared`: other steps have the key too, so that this one is there is not the key's doing.
  void consider(const std::string& key, const KeyMeaning& meaning, const Column& column,
                std::optional<LabelId> step, bool is_shared) {
    const bool is_unique = is_identifier(column, meaning);
    const bool is_quantity =
        column.is_numeric && column.levels.size() > 2 && !meaning.is_identifier;
    Split split = is_unique                      ? variance_.by_presence(column)
                  : column.has_one_value_a_row() ? variance_.by_levels(column)
                                                 : variance_.by_any_level(column);
    if (is_quantity) {
      const Split numeric = variance_.by_number(column);
      // Many values that explain no more than their ranges do are a quantity.
      const double margin = column.has_many_levels() ? -kLeastGainAsQuantity : kLeastGainAsQuantity;
      if (numeric.variance_explained > split.variance_explained + margin) split = numeric;
    } else if (is_unique) {
      reason_ = Reason::kIdentifier;
    }
    if (split.variance_explained < kLeastVarianceExplained) return;
    Candidate candidate{factor_of(key, column, split, step), slow_rows(column, split)};
    note_carriers(column, split, candidate);
    if (is_shared && candidate.explained_by_carrier > 0) {
      candidate.factor.variance_explained -= candidate.explained_by_carrier;
      candidate.is_discounted = true;
      if (candidate.factor.variance_explained < kLeastVarianceExplained ||
          split.side == Side::kAbsent)
        return;
    }
    if (follows_time(column, meaning)) {
      reason_ = Reason::kFollowsTime;
    } else if (is_unique && !is_quantity ? meaning.is_duration
                                         : restates_duration(column, meaning)) {
      reason_ = Reason::kRestatesDuration;
    } else {
      candidates_.push_back(std::move(candidate));
    }
  }

  Factor factor_of(const std::string& key, const Column& column, const Split& split,
                   std::optional<LabelId> step) const {
    const auto mean_ns = [&](const Moments& some) {
      return std::llround(variance_.mean_ns() + some.mean());
    };
    Factor factor{.key = key,
                  .value = column.text_of(split.level),
                  .condition = quoted_key(key),
                  .variance_explained = split.variance_explained,
                  .is_numeric = split.side == Side::kAtLeast || split.side == Side::kAtMost,
                  .step = step,
                  .count = std::llround(split.slow.weight),
                  .slow_mean_ns = mean_ns(split.slow),
                  .other_mean_ns = mean_ns(variance_.all().without(split.slow))};
    if (factor.is_numeric) {
      const char* bound = split.side == Side::kAtLeast ? ">=" : "<=";
      factor.condition += bound + factor.value;
      factor.value.insert(0, bound + std::string(" "));
    } else if (split.side == Side::kEqual) {
      factor.condition += "=" + factor.value;
    } else {
      factor.value = split.side == Side::kAbsent ? "(absent)" : "(present)";
      if (split.side == Side::kAbsent) factor.condition.insert(0, "!");
    }
    return factor;
  }

  RowSet slow_rows(const Column& column, const Split& split) const {
    RowSet rows(sample_.size(), split.side == Side::kAbsent);
    const std::vector<Moments> levels = variance_.of_levels(column);
    const double bound = column.levels[split.level].number.value_or(0);
    for (const Column::Entry& entry : column.entries) {
      const double number = column.levels[entry.level].number.value_or(0);
      const bool is_slow_level = column.has_one_value_a_row() ? levels[entry.level].mean() > 0
                                                              : entry.level == split.level;
      if (split.side == Side::kAbsent) {
        rows[entry.row] = false;
      } else if (split.side == Side::kPresent || (split.side == Side::kEqual && is_slow_level) ||
                 (split.side == Side::kAtLeast && number >= bound) ||
                 (split.side == Side::kAtMost && number <= bound)) {
        rows[entry.row] = true;
      }
    }
    return rows;
  }

  void note_carriers(const Column& column, const Split& split, Candidate& candidate) const {
    const std::int64_t slow_bits = column.cell_at(column.levels[split.level].example).bits;
    const bool is_of_one_value = split.side == Side::kEqual && !column.has_one_value_a_row();
    IdTable labels;
    for (const CellPlace place : column.places) {
      if (!is_of_one_value || column.cell_at(place).bits == slow_bits)
        labels.add(column.label_at(place));
    }
    Moments carriers;
    for (std::uint32_t row = 0; row < sample_.size(); ++row) {
      const bool has_one = std::ranges::any_of(sample_[row].steps, [&](const auto& step) {
        return labels.find(step.label) != IdTable::kNone;
      });
      candidate.carrier_rows.push_back(has_one);
      if (has_one) carriers.add(variance_.of_row(row));
    }
    candidate.explained_by_carrier = variance_.explained_by(carriers);
  }

  // A cache miss adds a query, and every attribute of the query then marks the slow ones. They
  // keep only what they explain beyond that.
  void discount_carrier(Candidate& candidate) {
    if (candidate.is_discounted || candidate.explained_by_carrier < kLeastVarianceExplained) return;
    const auto cause = std::ranges::find_if(candidates_, [&](const Candidate& other) {
      return other.factor.key != candidate.factor.key &&
             2 * other.explained_by_carrier < other.factor.variance_explained &&
             coincide(other.slow_rows, candidate.carrier_rows);
    });
    if (cause == candidates_.end()) return;
    candidate.factor.variance_explained -= candidate.explained_by_carrier;
    candidate.comes_with = cause->factor.key;
  }

  // On a tie, to name the step says more.
  void rank() {
    std::ranges::stable_sort(candidates_, std::greater(), [](const Candidate& candidate) {
      return std::pair(std::llround(candidate.factor.variance_explained * 1e9),
                       candidate.factor.step.has_value());
    });
  }

  std::span<const SampledTransaction> sample_;
  DelayVariance variance_;
  std::vector<Candidate> candidates_;  // A key has one for all its steps, and one for each label.
  Factors found_;
  std::optional<Reason> reason_;  // Of the key in hand.
};

}  // namespace

Factors find_factors(std::span<const SampledTransaction> sample, const KeyTable& keys) {
  IdTable ids;
  std::vector<std::pair<KeyId, std::vector<CellPlace>>> columns;
  for (std::uint32_t row = 0; row < sample.size(); ++row) {
    for (std::uint32_t cell = 0; cell < sample[row].cells.size(); ++cell) {
      const KeyId key = sample[row].cells[cell].key;
      const auto [id, is_new] = ids.add(key);
      if (is_new) columns.emplace_back().first = key;
      columns[id].second.push_back({row, cell});
    }
  }
  std::ranges::sort(columns,
                    [&](const auto& a, const auto& b) { return keys[a.first] < keys[b.first]; });
  FactorSearch search(sample);
  for (auto& [key, places] : columns) search.examine(keys[key], places);
  return search.finish();
}

}  // namespace tickline::analysis

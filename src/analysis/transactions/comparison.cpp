#include "analysis/transactions/comparison.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace tickline::analysis {
namespace {

// As for zones, a higher percentile has to move further.
constexpr std::array<double, kDelayPercentiles.size()> kThresholdTimes{1, 2, 4};
// Of a percentile's rank. Two such intervals miss each other by chance about once in 200 times.
constexpr double kDeviations = 2;

class PartChanges {
 public:
  PartChange& at(const Label& label, Category category) {
    return parts_.try_emplace({label, category}, PartChange{label, category}).first->second;
  }

  template <typename Rank>
  std::vector<PartChange> by_falling(Rank rank) const {
    std::vector<PartChange> parts;
    for (const auto& [key, part] : parts_) {
      if (part.before_ns != 0 || part.after_ns != 0) parts.push_back(part);
    }
    std::ranges::stable_sort(parts, std::greater(), rank);
    return parts;
  }

 private:
  std::map<std::pair<Label, Category>, PartChange> parts_;
};

// Where the true percentile lies, whatever the distribution. None if there are too few to say.
std::optional<std::pair<Nanos, Nanos>> interval_of(const TransactionGroup& group, int percent) {
  const auto count = static_cast<double>(group.measured_count);
  const double share = percent / 100.0;
  const double reach = kDeviations * std::sqrt(count * share * (1 - share));
  const auto low = static_cast<std::int64_t>(std::floor(count * share - reach + 0.5)) - 1;
  const auto high = static_cast<std::int64_t>(std::ceil(count * share + reach - 0.5));
  if (low < 0 || high >= std::ssize(group.measured())) return std::nullopt;
  return std::pair(group.rows[low].delay_ns, group.rows[high].delay_ns);
}

Change change_of(const TransactionGroup& before, const TransactionGroup& after, int percent,
                 double threshold) {
  Change change{share_of_change(static_cast<double>(percentile_ns(before, percent)),
                                static_cast<double>(percentile_ns(after, percent)))};
  // A fall is as large as the rise that would undo it.
  if (change.share && *change.share <= threshold && (1 + *change.share) * (1 + threshold) >= 1) {
    return change;
  }
  const auto was = interval_of(before, percent);
  const auto is = interval_of(after, percent);
  if (!was || !is) {
    change.verdict = Verdict::kTooFew;
  } else if (is->first > was->second) {
    change.verdict = Verdict::kUp;
  } else {
    change.verdict = is->second < was->first ? Verdict::kDown : Verdict::kChance;
  }
  return change;
}

DiffStatus status_of(const GroupChange& row) {
  if (row.before == nullptr) return DiffStatus::kNew;
  if (row.after == nullptr) return DiffStatus::kGone;
  if (!row.has_both()) return DiffStatus::kUnclear;
  const auto has = [&](Verdict verdict) {
    return std::ranges::find(row.changes, verdict, &Change::verdict) != row.changes.end();
  };
  if (has(Verdict::kUp)) return has(Verdict::kDown) ? DiffStatus::kMixed : DiffStatus::kUp;
  if (has(Verdict::kDown)) return DiffStatus::kDown;
  const bool is_unclear = has(Verdict::kChance) || row.changes[0].verdict == Verdict::kTooFew;
  return is_unclear ? DiffStatus::kUnclear : DiffStatus::kSame;
}

}  // namespace

TransactionExplanation explain_transaction(const store::Catalog& catalog,
                                           const Transaction& transaction, const Survey& survey,
                                           const TransactionGroup& group) {
  const std::span<const TransactionRow> rows = group.measured();
  const auto faster = std::ranges::lower_bound(rows, transaction.delay_ns.value_or(0), {},
                                               &TransactionRow::delay_ns) -
                      rows.begin();
  PartChanges parts;
  for (const PathPart& part : group.parts) {
    parts.at(survey.labels[part.label], part.category).before_ns = part.typical_ns;
  }
  for (const Segment& segment : transaction.segments) {
    const Label label = label_of(catalog, *transaction.steps[segment.step].stored);
    parts.at(label, segment.category).after_ns += segment.duration_ns;
  }
  TransactionExplanation explanation{percentile_ns(group, 50),
                                     static_cast<double>(faster) / static_cast<double>(rows.size()),
                                     parts.by_falling(&PartChange::change_ns)};
  for (const Factor& factor : group.factors.ranked) {
    const std::optional<Condition> condition = Condition::parse(factor.condition);
    if (condition && condition->holds_for(transaction)) explanation.factors.push_back(&factor);
  }
  return explanation;
}

std::vector<GroupChange> compare_surveys(const Survey& before, const Survey& after,
                                         double threshold) {
  std::map<std::pair<std::string_view, std::string_view>, GroupChange> by_name;
  for (const auto& [survey, side] :
       {std::pair(&before, &GroupChange::before), std::pair(&after, &GroupChange::after)}) {
    for (const TransactionGroup& group : survey->groups) {
      const Label& label = survey->labels[group.label];
      GroupChange& row = by_name[{label.path, label.name}];
      row.label = &label;
      row.*side = &group;
    }
  }
  std::vector<GroupChange> rows;
  for (auto& [name, row] : by_name) {
    if (row.has_both()) {
      for (std::size_t i = 0; i < row.changes.size(); ++i) {
        row.changes[i] = change_of(*row.before, *row.after, kDelayPercentiles[i],
                                   threshold * kThresholdTimes[i]);
      }
      PartChanges parts;
      for (const PathPart& part : row.before->parts) {
        parts.at(before.labels[part.label], part.category).before_ns =
            mean_ns(*row.before, part.total_ns);
      }
      for (const PathPart& part : row.after->parts) {
        parts.at(after.labels[part.label], part.category).after_ns =
            mean_ns(*row.after, part.total_ns);
      }
      row.parts =
          parts.by_falling([](const PartChange& part) { return std::abs(part.change_ns()); });
    }
    row.status = status_of(row);
    rows.push_back(std::move(row));
  }
  std::ranges::stable_sort(rows, {}, [](const GroupChange& row) {
    return std::pair(row.status,
                     -std::ssize((row.after != nullptr ? row.after : row.before)->rows));
  });
  return rows;
}

}  // namespace tickline::analysis

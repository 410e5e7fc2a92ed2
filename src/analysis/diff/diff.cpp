#include "analysis/diff/diff.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace tickline::analysis {
namespace {

constexpr std::size_t kZonesForACommonChange = 8;
constexpr double kMeanThresholdFactor = 2;  // Like a tail, it moves more from run to run.
constexpr double kMeanFactorWorthALook = 1.5;
constexpr double kCallsFactorWorthALook = 3;

enum class Subject { kZones, kFrameSets, kCounters };

// How many times more frames the later run has; 1 if that is not known.
double frame_scale(const Profile& before, const Profile& after) {
  if (!after.first_frame_set) return 1;
  const auto earlier = before.frame_counts.find(*after.first_frame_set);
  if (earlier == before.frame_counts.end()) return 1;
  return static_cast<double>(after.frame_counts.at(earlier->first)) /
         static_cast<double>(earlier->second);
}

// Unlike loading, such work grows with the length of the run.
bool runs_throughout(const SeriesProfile* series) {
  if (series == nullptr) return true;
  const std::size_t parts = std::count(series->is_in_part.begin(), series->is_in_part.end(), true);
  return 2 * parts > kRunParts;
}

bool has_verdict(const DiffRow& row, Verdict verdict) {
  return row.mean.verdict == verdict ||
         std::ranges::count(row.changes, verdict, &Change::verdict) > 0;
}

// Up or down.
bool moved_by_a_factor(const Change& change, double factor) {
  if (change.verdict == Verdict::kSame) return false;
  return !change.share || 1 + *change.share > factor || 1 + *change.share < 1 / factor;
}

// Chance moves some tail or mean in every pair of runs, so that alone is not worth a look.
bool is_worth_a_look(const DiffRow& row) {
  return row.changes[0].verdict != Verdict::kSame || has_verdict(row, Verdict::kUnsteady) ||
         moved_by_a_factor(row.mean, kMeanFactorWorthALook) ||
         moved_by_a_factor(row.calls, kCallsFactorWorthALook);
}

DiffStatus status_of(const DiffRow& row) {
  const auto has = [&](Verdict verdict) { return has_verdict(row, verdict); };
  if (row.before == nullptr) return DiffStatus::kNew;
  if (row.after == nullptr) return DiffStatus::kGone;
  if (has(Verdict::kUp)) return has(Verdict::kDown) ? DiffStatus::kMixed : DiffStatus::kUp;
  if (has(Verdict::kDown)) return DiffStatus::kDown;
  if (row.calls.verdict == Verdict::kUp) return DiffStatus::kMoreCalls;
  if (row.calls.verdict == Verdict::kDown) return DiffStatus::kFewerCalls;
  return is_worth_a_look(row) ? DiffStatus::kUnclear : DiffStatus::kSame;
}

std::set<std::string> groups_ever_off(const Profile& before, const Profile& after) {
  std::set<std::string> names;
  for (const Profile* profile : {&before, &after}) {
    for (const Group& group : profile->groups) {
      if (group.was_ever_off) names.insert(group.name);
    }
  }
  return names;
}

class Comparer {
 public:
  Comparer(const Profile& before, const Profile& after, double threshold)
      : threshold_(threshold),
        frame_scale_(frame_scale(before, after)),
        groups_off_(groups_ever_off(before, after)) {}

  std::vector<DiffRow> rows(Subject subject, const SeriesProfiles& before,
                            const SeriesProfiles& after) const {
    std::vector<DiffRow> found;
    for (const auto& [name, series] : after) {
      const auto earlier = before.find(name);
      found.push_back({&name, earlier == before.end() ? nullptr : &earlier->second, &series});
    }
    for (const auto& [name, series] : before) {
      if (!after.contains(name)) found.push_back({&name, &series, nullptr});
    }
    for (DiffRow& row : found) judge(subject, row);
    const auto order = [&](const DiffRow& row) {
      const double size =
          subject == Subject::kCounters ? row.changes[0].share.value_or(HUGE_VAL) : row.impact_ns;
      return std::pair(std::max(row.status, DiffStatus::kGone), -std::abs(size));
    };
    std::stable_sort(found.begin(), found.end(),
                     [&](const DiffRow& a, const DiffRow& b) { return order(a) < order(b); });
    return found;
  }

 private:
  void judge(Subject subject, DiffRow& row) const {
    const SeriesProfile nothing;
    const SeriesProfile& before = row.before != nullptr ? *row.before : nothing;
    const SeriesProfile& after = row.after != nullptr ? *row.after : nothing;
    const bool has_both = row.before != nullptr && row.after != nullptr;
    for (std::size_t i = 0; has_both && i < row.changes.size(); ++i) {
      row.changes[i] = percentile_change(before, after, i,
                                         threshold_ * kComparedPercentiles[i].threshold_factor);
    }
    if (has_both) row.mean = mean_change(before, after, threshold_ * kMeanThresholdFactor);
    if (subject == Subject::kZones) {
      const double scale =
          runs_throughout(row.before) && runs_throughout(row.after) ? frame_scale_ : 1;
      if (has_both) row.calls = count_change(before.count, after.count, scale, threshold_);
      row.impact_ns =
          static_cast<double>(after.self_ns) - static_cast<double>(before.self_ns) * scale;
    } else if (subject == Subject::kFrameSets) {
      const double scale =
          has_both ? static_cast<double>(after.count) / static_cast<double>(before.count) : 1;
      row.impact_ns = after.sum - before.sum * scale;
    }
    row.status = status_of(row);
    row.group_was_off = groups_off_.contains(row.name->group);
  }

  double threshold_;
  double frame_scale_;
  std::set<std::string> groups_off_;
};

std::optional<double> common_change(const std::vector<DiffRow>& zones) {
  std::vector<double> shares;
  for (const DiffRow& row : zones) {
    const std::optional<double>& share = row.changes[0].share;
    if (share && row.before->percentiles[0].likely && row.after->percentiles[0].likely) {
      shares.push_back(*share);
    }
  }
  if (shares.size() < kZonesForACommonChange) return std::nullopt;
  const auto middle = shares.begin() + std::ssize(shares) / 2;
  std::nth_element(shares.begin(), middle, shares.end());
  return *middle;
}

// A verbose group that neither run used is as the program meant it, and is not worth a word.
std::vector<Warning> warnings_of(const Profile& profile, const Diff& diff) {
  std::set<std::string_view> used;
  for (const std::vector<DiffRow>* rows : {&diff.zones, &diff.counters}) {
    for (const DiffRow& row : *rows) used.insert(row.name->group);
  }
  std::vector<Warning> warnings = profile.warnings;
  for (const Group& group : profile.groups) {
    if (!group.was_ever_off || (group.is_verbose && !used.contains(group.name))) continue;
    warnings.push_back({"group_off",
                        fmt::format("The group '{}' was off for some or all of the run, so its "
                                    "zones and counters are missing there",
                                    group.name),
                        1});
  }
  return warnings;
}

}  // namespace

Diff diff_of(const Profile& before, const Profile& after, double threshold) {
  const Comparer comparer(before, after, threshold);
  Diff diff{comparer.rows(Subject::kZones, before.zones, after.zones),
            comparer.rows(Subject::kFrameSets, before.frame_sets, after.frame_sets),
            comparer.rows(Subject::kCounters, before.counters, after.counters)};
  diff.common_change = common_change(diff.zones);
  diff.before_warnings = warnings_of(before, diff);
  diff.after_warnings = warnings_of(after, diff);
  return diff;
}

}  // namespace tickline::analysis

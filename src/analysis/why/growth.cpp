#include "analysis/why/growth.hpp"

namespace tickline::analysis {
namespace {

// Less than this share of the largest cause is noise.
constexpr Nanos kSlightestPart = 20;

Suspect suspect_of(const Comparison& comparison, Use use, const FrameProfile::Stretches& late) {
  Cause cause{.kind = use.kind, .place = late.longest.front()};
  cause.time_ns.late = static_cast<double>(late.total_ns);
  cause.count.late = static_cast<double>(late.count);
  if (const auto typical = comparison.typical.others.find(use);
      typical != comparison.typical.others.end()) {
    cause.time_ns.typical = comparison.per_frame(typical->second.total_ns);
    cause.count.typical = comparison.per_frame(typical->second.count);
  }
  cause.grew_ns = to_nanos(cause.time_ns.growth());
  cause.change = change_of(cause.count, cause.time_ns);
  if (use.kind == CauseKind::kLock) {
    cause.lock = LockId{use.id};
  } else if (use.id != Use::kNothing) {
    cause.site = SiteId{use.id};
  }
  return {cause, {use}};
}

}  // namespace

ZoneChange change_of(Amount count, Amount time_ns) {
  if (count.typical < 0.5) return ZoneChange::kNew;
  const double from_more_calls_ns = count.growth() * time_ns.typical / count.typical;
  const bool is_count = count.growth() > 0 && from_more_calls_ns > time_ns.growth() / 2;
  return is_count ? ZoneChange::kMoreOften : ZoneChange::kLonger;
}

std::vector<Suspect> find_growth(const Evidence& evidence, const Comparison& comparison) {
  std::vector<Suspect> suspects = find_grown_zones(evidence, comparison);
  for (const auto& [use, late] : comparison.late.others) {
    suspects.push_back(suspect_of(comparison, use, late));
  }
  keep_largest(suspects, SIZE_MAX);
  // One call may sleep any number of times, so it is the calls that say what changed.
  for (Suspect& suspect : suspects) {
    Cause& cause = suspect.cause;
    if (cause.kind != CauseKind::kSleep || !cause.site) continue;
    cause.count = {static_cast<double>(comparison.late.calls_of(evidence, *cause.site)),
                   comparison.per_frame(comparison.typical.calls_of(evidence, *cause.site))};
    cause.change = change_of(cause.count, cause.time_ns);
  }
  return suspects;
}

Nanos share_out(Nanos excess_ns, std::span<Suspect> suspects) {
  __extension__ using Wide = __int128;
  Wide grew_ns = 0;
  for (const Suspect& suspect : suspects) grew_ns += suspect.cause.grew_ns;
  for (Suspect& suspect : suspects) {
    Cause& cause = suspect.cause;
    cause.excess_ns = grew_ns <= excess_ns || grew_ns == 0
                          ? cause.grew_ns
                          : static_cast<Nanos>(Wide{cause.grew_ns} * excess_ns / grew_ns);
  }
  return grew_ns < excess_ns ? excess_ns - static_cast<Nanos>(grew_ns) : 0;
}

void keep_largest(std::vector<Suspect>& suspects, std::size_t limit) {
  std::stable_sort(suspects.begin(), suspects.end(), [](const Suspect& a, const Suspect& b) {
    return a.cause.grew_ns > b.cause.grew_ns;
  });
  while (!suspects.empty() &&
         (suspects.size() > limit || suspects.back().cause.grew_ns <= 0 ||
          suspects.back().cause.grew_ns < suspects.front().cause.grew_ns / kSlightestPart)) {
    suspects.pop_back();
  }
}

}  // namespace tickline::analysis

#pragma once

// Which hitches or underruns have the same first cause.

#include <tuple>

#include "analysis/why/explanation.hpp"

namespace tickline::analysis {

// The Explainer::work() of a quick answer.
inline constexpr double kWorkForSome = 5e6;
inline constexpr std::size_t kExaminedAtMost = 2000;

using CauseKey = std::tuple<CauseKind, std::optional<SiteId>, std::optional<LockId>, std::string>;
// With what it waited for, since one wait may stand for all of a program's jobs.
using GroupKey = std::pair<std::optional<CauseKey>, std::optional<CauseKey>>;

GroupKey group_key_of(const store::Catalog& catalog, const std::optional<Cause>& cause);

}  // namespace tickline::analysis

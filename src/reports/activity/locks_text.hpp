#pragma once

#include "analysis/locks/locks.hpp"
#include "reports/activity/activity_reports.hpp"

namespace tickline::reports {

// The share of acquisitions that had to wait. None without acquisitions.
std::optional<double> contended_share(const Lock& lock, const analysis::LockRow& row);

std::string locks_text(store::Reader& reader, const analysis::Locks& locks, const RowLimit& limit);

}  // namespace tickline::reports

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/stats/name_filter.hpp"
#include "analysis/table/groups.hpp"
#include "store/read/zones.hpp"
#include "store/summary/zone_stats.hpp"

namespace tickline::analysis {

enum class StatsGrouping {
  kName,    // Group, path and name.
  kSite,    // The place in the source as well.
  kPath,    // All zones of a path.
  kLabel,   // As kName, split by label.
  kThread,  // As kName, split by track.
};

struct StatsQuery {
  store::Selection selection;
  StatsGrouping grouping = StatsGrouping::kName;
  NameFilter names;
  GroupFilter groups;
  std::size_t max_labels = SIZE_MAX;  // Each costs memory; more is a RequestError.
};

struct StatsRow : store::Totals {
  SiteId site{};  // One of the row's sites.
  TrackId track{};
  std::string label;  // Empty for zones that have none.
  Nanos min_ns = 0;
  Nanos max_ns = 0;
  Nanos p50_ns = 0;
  Nanos p90_ns = 0;
  Nanos p99_ns = 0;
  Nanos p99_9_ns = 0;

  Nanos mean_ns() const { return total_ns / count; }
};

struct Stats {
  std::vector<StatsRow> rows;  // In no order.
  // Of all selected zones, whatever their name: the time that zones cover, summed over tracks.
  Nanos all_self_ns = 0;
};

Stats zone_stats(store::Reader& reader, const StatsQuery& query);

}  // namespace tickline::analysis

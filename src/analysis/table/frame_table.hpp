#pragma once

// The table of `top`: what each zone and stat costs or counts in a frame.

#include <optional>
#include <vector>

#include "analysis/stats/name_filter.hpp"
#include "analysis/table/counters.hpp"
#include "analysis/table/frame_scan.hpp"
#include "analysis/table/groups.hpp"

namespace tickline::analysis {

// Names rise and figures fall. In a tree it orders siblings.
enum class TableOrder { kInclusive, kExclusive, kMaximum, kCalls, kName, kGroup };

struct TableQuery {
  std::optional<std::vector<TrackId>> tracks;  // Ascending. None: all of the set's process.
  // In a tree, a zone hangs under the nearest one around it that passes these too.
  GroupFilter groups;
  NameFilter names;
  bool as_tree = false;
  std::size_t max_depth = SIZE_MAX;
  TableOrder order = TableOrder::kInclusive;
};

// Zones merge by group, path and name. In a tree, one that only holds others counts nothing.
struct TableRow : PerFrame {
  SiteId site{};
  std::optional<PlotId> time_stat;  // In place of a site. Its time is all its own.
  std::int64_t frames = 0;          // What the sums are over; never 0.
  std::uint32_t depth = 0;
  std::optional<std::size_t> parent;

  double mean_calls() const { return mean(sum.count); }
  double mean_total_ns() const { return mean(sum.total_ns); }
  double mean_self_ns() const { return mean(sum.self_ns); }

 private:
  double mean(std::int64_t all) const {
    return static_cast<double>(all) / static_cast<double>(frames);
  }
};

struct RowName {
  const std::string& name;
  const std::string& path;
  const std::string& group;
};

RowName name_of(const store::Catalog& catalog, const TableRow& row);

struct FrameTable {
  std::vector<TableRow> zones;       // Depth first.
  std::vector<CounterRow> counters;  // With accumulators.
  std::vector<CounterRow> memory;
};

FrameTable frame_table(store::Reader& reader, const FrameWindow& window, const TableQuery& query);

}  // namespace tickline::analysis

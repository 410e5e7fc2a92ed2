#include "analysis/table/frame_table.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "analysis/common/names.hpp"

namespace tickline::analysis {
namespace {

using store::CallTree;
using NodeId = CallTree::NodeId;

TableRow time_row(const CounterRow& time) {
  const auto frames = static_cast<double>(time.frames);
  const Nanos sum_ns = nearest(time.mean * frames);
  const Nanos max_ns = nearest(as_real(time.max));
  TableRow row;
  row.sum = {nearest(time.calls * frames), sum_ns, sum_ns};
  row.max = {time.max_calls, max_ns, max_ns};
  row.min_total_ns = nearest(as_real(time.min));
  row.time_stat = time.plot;
  row.frames = time.frames;
  return row;
}

class TableBuilder {
 public:
  TableBuilder(store::Reader& reader, const FrameWindow& window, const TableQuery& query)
      : reader_(reader),
        catalog_(reader.catalog()),
        window_(window),
        query_(query),
        namesakes_(namesakes(catalog_)),
        group_order_(catalog_) {}

  FrameTable build() && {
    if (window_.frames.empty()) return {};
    add_zones();
    add_stats();
    list_depth_first();
    return std::move(table_);
  }

 private:
  // Where the zones of a scanned path, or else those inside them, go in `shown_`.
  struct Place {
    NodeId row = CallTree::kRoot;
    std::size_t depth = 0;  // Of the row's children.
    bool counts = false;
  };

  template <typename SiteOrPlot>
  bool is_wanted(const SiteOrPlot& named) const {
    return query_.groups.has(named.group) && query_.names.has(named.path, named.name);
  }

  Place place_of(const CallTree& paths, NodeId node) {
    while (places_.size() <= node) {
      const CallTree::Node& next = paths.nodes()[places_.size()];
      Place place = places_[next.parent];
      place.counts = place.depth < query_.max_depth && is_wanted(catalog_[next.site]);
      if (place.counts) {
        place.row = shown_.child(place.row, namesakes_[raw(next.site)]);
        ++place.depth;
      }
      places_.push_back(place);
    }
    return places_[node];
  }

  void add_zones() {
    const auto rows_of = [this](const CallTree& paths, NodeId node) {
      const Place place = place_of(paths, node);
      return place.counts ? std::vector{place.row} : std::vector<NodeId>();
    };
    const std::vector<PerFrame> figures = scan_frames(
        reader_, window_, {window_.tracks(catalog_, query_.tracks), query_.as_tree, rows_of});

    rows_.resize(shown_.nodes().size());
    children_.resize(rows_.size());
    for (NodeId id = rows_.size() - 1; id != CallTree::kRoot; --id) {
      TableRow& row = rows_[id];
      if (id < figures.size()) static_cast<PerFrame&>(row) = figures[id];
      row.site = shown_.nodes()[id].site;
      row.frames = std::ssize(window_.frames);
      if (row.sum.count > 0 || !children_[id].empty()) {
        children_[shown_.nodes()[id].parent].push_back(id);
      }
    }
  }

  void add_stats() {
    const auto is_shown = [&](const Plot& plot) {
      return (!window_.set || plot.process == catalog_[*window_.set].process) && is_wanted(plot);
    };
    TimeRange range = window_.range();
    range.to_ns = std::max(range.to_ns, saturating_add(window_.frames.back().start_ns, 1));
    // A program without frames tells its stats as it ends, after the last whole second.
    if (!window_.set && reader_.info().duration_ns - range.to_ns <
                            window_.frames.back().end_ns - window_.frames.back().start_ns) {
      range.to_ns = INT64_MAX;
    }
    for (const CounterRow& row : counter_rows(reader_, range, is_shown)) {
      const PlotKind kind = catalog_[row.plot].kind;
      if (kind == PlotKind::kTime) {
        children_[CallTree::kRoot].push_back(rows_.size());
        rows_.push_back(time_row(row));
        children_.emplace_back();
      } else {
        (kind == PlotKind::kMemory ? table_.memory : table_.counters).push_back(row);
      }
    }
  }

  // The lowest comes first.
  std::pair<double, double> rank(const TableRow& row) const {
    // A zone that is still open, such as a main loop, holds what matters most.
    const bool is_only_around = row.sum.count == 0 && !row.time_stat;
    const double total_ns = is_only_around ? INFINITY : row.mean_total_ns();
    switch (query_.order) {
      case TableOrder::kInclusive:
        break;
      case TableOrder::kExclusive:
        return {-row.mean_self_ns(), 0};
      case TableOrder::kMaximum:
        return {-static_cast<double>(row.max.total_ns), 0};
      case TableOrder::kCalls:
        return {-row.mean_calls(), 0};
      case TableOrder::kName:
        return {0, 0};
      case TableOrder::kGroup:
        return {group_order_(name_of(catalog_, row).group), -total_ns};
    }
    return {-total_ns, 0};
  }

  bool comes_before(const TableRow& a, const TableRow& b) const {
    if (rank(a) != rank(b)) return rank(a) < rank(b);
    const RowName first = name_of(catalog_, a);
    const RowName second = name_of(catalog_, b);
    return std::tie(first.name, first.path, first.group, a.time_stat) <
           std::tie(second.name, second.path, second.group, b.time_stat);
  }

  void list_depth_first() {
    std::vector<NodeId> waiting;
    const auto push_children = [&](NodeId id, std::optional<std::size_t> parent) {
      std::vector<NodeId>& children = children_[id];
      std::sort(children.begin(), children.end(),
                [this](NodeId a, NodeId b) { return comes_before(rows_[b], rows_[a]); });
      for (const NodeId child : children) {
        rows_[child].parent = parent;
        rows_[child].depth = parent ? rows_[id].depth + 1 : 0;
        waiting.push_back(child);
      }
    };
    push_children(CallTree::kRoot, std::nullopt);
    while (!waiting.empty()) {
      const NodeId id = waiting.back();
      waiting.pop_back();
      table_.zones.push_back(rows_[id]);
      push_children(id, table_.zones.size() - 1);
    }
  }

  store::Reader& reader_;
  const store::Catalog& catalog_;
  const FrameWindow& window_;
  const TableQuery& query_;
  std::vector<SiteId> namesakes_;
  GroupOrder group_order_;
  std::vector<Place> places_{1};  // By scanned path.
  CallTree shown_;
  // By node of `shown_`, followed by the times.
  std::vector<TableRow> rows_;
  std::vector<std::vector<NodeId>> children_;
  FrameTable table_;
};

}  // namespace

RowName name_of(const store::Catalog& catalog, const TableRow& row) {
  if (row.time_stat) {
    const Plot& plot = catalog[*row.time_stat];
    return {plot.name, plot.path, plot.group};
  }
  const Site& site = catalog[row.site];
  return {site.name, site.path, site.group};
}

FrameTable frame_table(store::Reader& reader, const FrameWindow& window, const TableQuery& query) {
  return TableBuilder(reader, window, query).build();
}

}  // namespace tickline::analysis

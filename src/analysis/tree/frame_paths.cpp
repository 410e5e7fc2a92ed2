#include "analysis/tree/frame_paths.hpp"

#include <algorithm>

#include "analysis/table/frame_scan.hpp"
#include "model/error.hpp"
#include "store/read/zone_summaries.hpp"

namespace tickline::analysis {
namespace {

using store::CallTree;
using NodeId = CallTree::NodeId;

// Each path is walked whole, and in the inverted shapes kept.
constexpr std::size_t kMaxSteps = 20'000'000;

void fill(CallTree& tree, const std::vector<PerFrame>& rows, store::Totals PerFrame::*figure) {
  for (NodeId id = 0; id < rows.size(); ++id) tree.totals(id) = rows[id].*figure;
}

// Drops what comes before the outermost chosen name; all, if there is none.
void start_at(const std::vector<bool>& chosen, std::vector<SiteId>& path) {
  if (chosen.empty()) return;
  path.erase(path.begin(),
             std::find_if(path.begin(), path.end(), [&](SiteId id) { return chosen[raw(id)]; }));
}

}  // namespace

CallTree summed_frame_paths(store::Reader& reader, const TreeQuery& query) {
  const FrameWindow& window = *query.frames;
  std::vector<TrackId> tracks = window.tracks(reader.catalog(), query.selection.tracks);
  if (window.is_gapless()) {
    store::Selection selection{window.range()};
    if (tracks.size() < reader.catalog().tracks.size()) selection.tracks = std::move(tracks);
    return store::call_tree(reader, selection);
  }
  CallTree tree;
  const auto rows_of = [&tree](const CallTree& paths, NodeId node) {
    // Added in the same order, the nodes get the same ids.
    while (tree.nodes().size() <= node) {
      const CallTree::Node& next = paths.nodes()[tree.nodes().size()];
      tree.child(next.parent, next.site);
    }
    return std::vector{node};
  };
  fill(tree, scan_frames(reader, window, {tracks, true, rows_of}), &PerFrame::sum);
  return tree;
}

CallTree maximum_frame_rows(store::Reader& reader, const TreeQuery& query, const TreeNames& names) {
  const std::vector<bool> roots = query.root ? names.named(*query.root) : std::vector<bool>();
  const std::vector<bool> chosen =
      needs_zone(query.shape) ? names.named(query.zone) : std::vector<bool>();
  CallTree tree;
  std::size_t steps = 0;
  const auto rows_of = [&](const CallTree& paths, NodeId node) {
    std::vector<SiteId> path;
    for (; node != CallTree::kRoot; node = paths.nodes()[node].parent) {
      path.push_back(names.merged(paths.nodes()[node].site));
    }
    if ((steps += path.size()) > kMaxSteps) {
      throw RequestError("the tree is too large for a maximum; choose fewer frames or threads");
    }
    std::reverse(path.begin(), path.end());
    start_at(roots, path);
    if (query.shape == TreeShape::kCallees) start_at(chosen, path);
    std::vector<NodeId> rows;
    if (path.empty() || (query.shape == TreeShape::kCallers && !chosen[raw(path.back())])) {
      return rows;
    }
    if (is_inverted(query.shape)) std::reverse(path.begin(), path.end());
    for (const SiteId site : path) {
      rows.push_back(tree.child(rows.empty() ? CallTree::kRoot : rows.back(), site));
    }
    return is_inverted(query.shape) ? rows : std::vector{rows.back()};
  };
  const FrameScan scan{query.frames->tracks(reader.catalog(), query.selection.tracks), true,
                       rows_of};
  fill(tree, scan_frames(reader, *query.frames, scan), &PerFrame::max);
  return tree;
}

}  // namespace tickline::analysis

// Per-frame tables and trees against a plain scan of the same zones.

#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "analysis/common/names.hpp"
#include "analysis/table/frame_table.hpp"
#include "analysis/tree/tree.hpp"
#include "store/random_capture.hpp"

namespace tickline::test {
namespace {

using analysis::FrameWindow;
using analysis::TreeShape;
using Path = std::vector<std::string>;
using Figures = std::array<std::int64_t, 3>;  // Count, total and self.
using Rows = std::map<Path, Figures>;

std::string name_of(const Site& site) {
  return analysis::full_name(site.path, site.name);
}

// Frames that meet, leave gaps or overlap, with edges at the starts of zones.
FrameWindow random_window(Dice& dice, RandomCapture& capture) {
  const auto set = static_cast<FrameSetId>(dice.between(0, 2));
  if (dice.one_in(4)) return analysis::frame_window(capture.reader(), set, {});
  std::vector<Nanos> edges_ns;
  for (const MemorySink::Zone& zone : capture.twin().zones) {
    if (!dice.one_in(12)) continue;
    edges_ns.push_back(capture.capture_time(zone.track, zone.start_ns) + dice.between(-1, 1));
  }
  std::sort(edges_ns.begin(), edges_ns.end());
  const bool is_gapless = dice.one_in(2);
  FrameWindow window{dice.one_in(4) ? std::nullopt : std::optional(set)};
  for (std::size_t i = 1; i < edges_ns.size(); ++i) {
    const Nanos length_ns = edges_ns[i] - edges_ns[i - 1];
    const Nanos end_ns =
        edges_ns[i - 1] + (is_gapless ? length_ns : dice.between(0, 2 * length_ns));
    window.frames.push_back({edges_ns[i - 1], end_ns, static_cast<std::int64_t>(3 * i)});
  }
  return window;
}

// For each frame, the totals of the rows that `rows_of` gives each zone's call path.
std::vector<Rows> scan(const RandomCapture& capture, const FrameWindow& window,
                       const store::Selection& tracks,
                       const std::function<std::vector<Path>(Path)>& rows_of) {
  const MemorySink& twin = capture.twin();
  std::vector<Rows> frames(window.frames.size());
  for (const MemorySink::Zone* zone : capture.selected({{}, tracks.tracks})) {
    const ProcessId process = twin.tracks[raw(zone->track)].process;
    if (window.set && twin.frame_sets[raw(*window.set)].process != process) continue;
    const Nanos start_ns = capture.capture_time(zone->track, zone->start_ns);
    std::size_t started = 0;
    while (started < frames.size() && window.frames[started].start_ns <= start_ns) ++started;
    if (started == 0 || start_ns >= window.frames[started - 1].end_ns) continue;
    Path path;
    for (std::ptrdiff_t at = zone - twin.zones.data(); at >= 0; at = twin.zones[at].parent) {
      path.insert(path.begin(), name_of(twin.sites[raw(twin.zones[at].site)]));
    }
    for (const Path& row : rows_of(path)) {
      Figures& sum = frames[started - 1][row];
      sum = {sum[0] + 1, sum[1] + zone->duration_ns, sum[2] + zone->self_ns};
    }
  }
  return frames;
}

Rows combine(const std::vector<Rows>& frames, bool takes_maximum) {
  Rows all;
  for (const Rows& frame : frames) {
    for (const auto& [path, figures] : frame) {
      for (std::size_t i = 0; i < figures.size(); ++i) {
        std::int64_t& figure = all[path].at(i);
        figure = takes_maximum ? std::max(figure, figures.at(i)) : figure + figures.at(i);
      }
    }
  }
  return all;
}

template <typename Nodes>
Path path_of(const store::Catalog& catalog, const Nodes& nodes, std::optional<std::size_t> at) {
  Path path;
  for (; at; at = nodes[*at].parent) path.insert(path.begin(), name_of(catalog[nodes[*at].site]));
  return path;
}

Figures figures_of(const store::Totals& totals) {
  return {totals.count, totals.total_ns, totals.self_ns};
}

TEST(PerFrame, TheTableEqualsAPlainScan) {
  std::size_t rows_checked = 0;
  check_property(100, [&](Dice& dice, int size) {
    RandomCapture capture(dice, size);
    const FrameWindow window = random_window(dice, capture);
    const store::Selection tracks = capture.random_selection(dice);
    const std::string part = dice.one_in(3) ? "a/b" : "";
    const analysis::TableQuery query{.tracks = tracks.tracks,
                                     .names = {part, ""},
                                     .as_tree = dice.one_in(2),
                                     .max_depth = static_cast<std::size_t>(dice.between(1, 6))};
    const std::vector<Rows> frames = scan(capture, window, tracks, [&](Path path) {
      const auto is_hidden = [&](const std::string& name) { return name.find(part) == name.npos; };
      if (is_hidden(path.back())) return std::vector<Path>();
      std::erase_if(path, is_hidden);
      if (!query.as_tree) path = {path.back()};
      return path.size() > query.max_depth ? std::vector<Path>() : std::vector<Path>{path};
    });

    const auto table = analysis::frame_table(capture.reader(), window, query).zones;
    Rows sums;
    Rows maxima;
    for (std::size_t i = 0; i < table.size(); ++i) {
      const Path path = path_of(capture.reader().catalog(), table, i);
      ASSERT_EQ(table[i].depth + 1, path.size());
      if (table[i].sum.count == 0) continue;
      ASSERT_TRUE(sums.emplace(path, figures_of(table[i].sum)).second);
      maxima[path] = figures_of(table[i].max);
      Nanos min_ns = INT64_MAX;
      std::optional<std::int64_t> worst;
      for (std::size_t at = 0; at < frames.size(); ++at) {
        const bool has_row = frames[at].contains(path);
        const Nanos total_ns = has_row ? frames[at].at(path)[1] : 0;
        min_ns = std::min(min_ns, total_ns);
        if (has_row && !worst && total_ns == table[i].max.total_ns) worst = window.frames[at].index;
      }
      ASSERT_EQ(table[i].min_total_ns, min_ns);
      ASSERT_EQ(table[i].worst_frame, worst);
      ASSERT_EQ(table[i].frames, std::ssize(frames));
    }
    ASSERT_EQ(sums, combine(frames, false));
    ASSERT_EQ(maxima, combine(frames, true));
    rows_checked += sums.size();
  });
  EXPECT_GT(rows_checked, 500U);
}

std::vector<Path> shaped_rows(const analysis::TreeQuery& query, Path path) {
  const auto start_at = [&](const std::string& name) {
    path.erase(path.begin(), std::find(path.begin(), path.end(), name));
  };
  if (query.root) start_at(*query.root);
  if (query.shape == TreeShape::kCallees) start_at(query.zone);
  if (path.empty() || (query.shape == TreeShape::kCallers && path.back() != query.zone)) return {};
  if (!analysis::is_inverted(query.shape)) return {path};
  std::vector<Path> rows;
  for (auto last = path.rbegin(); last != path.rend();) rows.emplace_back(path.rbegin(), ++last);
  return rows;
}

TEST(PerFrame, EveryShapeOfTreeEqualsAPlainScan) {
  std::size_t rows_checked = 0;
  check_property(120, [&](Dice& dice, int size) {
    RandomCapture capture(dice, size);
    const analysis::TreeQuery query{
        .selection = capture.random_selection(dice),
        .shape = static_cast<TreeShape>(dice.between(0, 3)),
        .zone = "(a)zone0",
        .root = dice.one_in(3) ? std::optional<std::string>("(a/b)zone1") : std::nullopt,
        .frames = random_window(dice, capture),
        .takes_maximum = dice.one_in(2)};
    const std::vector<Rows> frames =
        scan(capture, *query.frames, query.selection,
             [&](const Path& path) { return shaped_rows(query, path); });

    const analysis::Tree tree = analysis::zone_tree(capture.reader(), query);
    Rows found;
    std::vector<Nanos> children_ns(tree.nodes.size());
    for (std::size_t i = 0; i < tree.nodes.size(); ++i) {
      const analysis::TreeNode& node = tree.nodes[i];
      if (node.count > 0)
        found[path_of(capture.reader().catalog(), tree.nodes, i)] = figures_of(node);
      if (!node.parent) continue;
      ASSERT_LE(children_ns[*node.parent] += node.weight_ns, tree.nodes[*node.parent].weight_ns);
    }
    ASSERT_EQ(found, combine(frames, query.takes_maximum));
    rows_checked += found.size();
  });
  EXPECT_GT(rows_checked, 500U);
}

}  // namespace
}  // namespace tickline::test

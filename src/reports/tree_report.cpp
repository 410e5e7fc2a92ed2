#include <fmt/core.h>

#include "analysis/common/caveats.hpp"
#include "analysis/common/names.hpp"
#include "analysis/tree/tree.hpp"
#include "reports/common_options.hpp"
#include "reports/json_writer.hpp"
#include "reports/report.hpp"
#include "reports/text/table.hpp"
#include "reports/text/units.hpp"

namespace tickline::reports {
namespace {

using analysis::TreeNode;
using analysis::TreeShape;

constexpr double kDefaultTextShare = 0.001;
constexpr std::size_t kDefaultTextTops = 20;
constexpr std::int64_t kDefaultTextDepth = 100;
// Beyond it, a number gives the depth.
constexpr std::uint32_t kDeepestIndent = 24;

TreeShape shape_of(const Arguments& arguments) {
  std::vector<TreeShape> asked;
  if (arguments.has("bottom-up")) asked.push_back(TreeShape::kBottomUp);
  if (arguments.has("callers")) asked.push_back(TreeShape::kCallers);
  if (arguments.has("callees")) asked.push_back(TreeShape::kCallees);
  if (asked.size() > 1) throw UsageError("give only one of --bottom-up, --callers and --callees");
  return asked.empty() ? TreeShape::kTopDown : asked.front();
}

std::string tree_json(const store::Catalog& catalog, const analysis::Tree& tree,
                      const std::vector<Warning>& warnings) {
  JsonWriter json;
  json.begin_object().objects("nodes", tree.nodes, [&](const TreeNode& node) {
    const Site& site = catalog[node.site];
    json.field("name", site.name).field("path", site.path).field("group", site.group);
    json.field("depth", node.depth).field("parent", node.parent).field("count", node.count);
    json.field("total_ns", node.total_ns).field("self_ns", node.self_ns);
    json.field("weight_ns", node.weight_ns);
  });
  json.field("weight_ns", tree.weight_ns).field("hidden_branches", tree.hidden_branches);
  return json.warnings(warnings).end_object().take();
}

std::string tree_text(const store::Catalog& catalog, TreeShape shape, const analysis::Tree& tree,
                      const Style& style) {
  const bool inverted = shape == TreeShape::kBottomUp || shape == TreeShape::kCallers;
  Table table({{"share"},
               {"total"},
               {"self"},
               {"count"},
               {inverted ? "zone, then its callers" : "zone", Table::Align::kLeft}});
  bool any_uncounted = false;
  for (const TreeNode& node : tree.nodes) {
    const Site& site = catalog[node.site];
    std::string title(std::size_t{2} * std::min(node.depth, kDeepestIndent), ' ');
    if (node.depth > kDeepestIndent) title += fmt::format("[{}] ", node.depth);
    if (inverted && node.depth > 0) title += "< ";
    const bool counted = node.count > 0;
    any_uncounted = any_uncounted || !counted;
    table.add_row({format_share(node.weight_ns, tree.weight_ns),
                   counted ? format_duration(node.total_ns) : "-",
                   counted ? format_duration(node.self_ns) : "-",
                   counted ? format_count(node.count) : "-",
                   title + analysis::full_name(site.path, site.name)});
  }
  std::string text = table.render(style.width);
  if (any_uncounted) text += "A zone without figures never ended, or began before the range.\n";
  if (tree.hidden_branches > 0) {
    text += fmt::format("... and {} left out; see --min, --depth and --limit\n",
                        format_count(tree.hidden_branches, "branch", "branches"));
  }
  return text;
}

Query prepare(const Arguments& arguments, const Style& style) {
  const SelectionRequest request(arguments);
  const std::int64_t depth = arguments.count("depth").value_or(style.json ? 0 : kDefaultTextDepth);
  const std::int64_t limit = arguments.count("limit").value_or(0);
  const bool hot_path = arguments.has("hot-path");
  const analysis::TreeQuery wanted{
      .shape = shape_of(arguments),
      .zone = arguments.text("callers").value_or(arguments.text("callees").value_or("")),
      .hot_path = hot_path,
      .max_depth = depth == 0 ? SIZE_MAX : static_cast<std::size_t>(depth),
      .min_share = arguments.share("min").value_or(style.json || hot_path ? 0 : kDefaultTextShare),
      .always_shown_tops = arguments.has("min") ? 0 : kDefaultTextTops,
      .max_nodes = limit == 0 ? SIZE_MAX : static_cast<std::size_t>(limit)};

  return [=](store::Reader& reader) -> Answer {
    analysis::TreeQuery query = wanted;
    query.selection = request.resolve(reader.catalog());
    const analysis::Tree tree = analysis::zone_tree(reader, query);
    const std::vector<Warning> warnings = analysis::caveats(reader, query.selection);
    if (style.json) return {tree_json(reader.catalog(), tree, warnings), warnings};
    if (tree.nodes.empty() && tree.hidden_branches == 0) {
      return {no_zones_text(reader.info(), request.range()), warnings};
    }
    return {tree_text(reader.catalog(), query.shape, tree, style), warnings};
  };
}

}  // namespace

Report tree_report() {
  using Kind = Option::Kind;
  return {"tree",
          "The call tree: top-down, bottom-up, callers, callees or the hot path",
          "  tickline tree game.tickline --thread main --depth 3\n"
          "  tickline tree game.tickline --hot-path --from 2s --to 2.1s\n"
          "  tickline tree game.tickline --bottom-up --min 1%\n"
          "  tickline tree game.tickline --callers '(physics)step'",
          {{Kind::kFlag, "bottom-up", "", "Start from each zone's self time and go to its callers"},
           {Kind::kValue, "callers", "ZONE", "Who calls this zone"},
           {Kind::kValue, "callees", "ZONE", "What this zone calls"},
           {Kind::kFlag, "hot-path", "", "Follow only the heaviest branch"},
           {Kind::kValue, "depth", "N", "At most N levels; 0 is all (default: 100, in JSON 0)"},
           {Kind::kValue, "limit", "N", "At most N rows; 0 is all (default)"},
           {Kind::kValue, "min", "PERCENT", "Hide smaller branches (default: 0.1%, in JSON 0)"},
           kThreadOption,
           kTrackOption,
           kFromOption,
           kToOption},
          prepare};
}

}  // namespace tickline::reports

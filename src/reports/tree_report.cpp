#include <fmt/core.h>

#include "analysis/common/caveats.hpp"
#include "analysis/table/groups.hpp"
#include "analysis/tree/tree.hpp"
#include "reports/common_options.hpp"
#include "reports/json_writer.hpp"
#include "reports/report.hpp"
#include "reports/table/tree_output.hpp"
#include "reports/table/window_request.hpp"

namespace tickline::reports {
namespace {

using analysis::TreeQuery;
using analysis::TreeShape;
using analysis::TreeSource;

constexpr double kDefaultTextShare = 0.001;
constexpr std::size_t kDefaultTextTops = 20;
constexpr std::int64_t kDefaultTextDepth = 100;

TreeShape shape_of(const Arguments& arguments) {
  std::vector<TreeShape> asked;
  if (arguments.has("bottom-up")) asked.push_back(TreeShape::kBottomUp);
  if (arguments.has("callers")) asked.push_back(TreeShape::kCallers);
  if (arguments.has("callees")) asked.push_back(TreeShape::kCallees);
  if (asked.size() > 1) throw UsageError("give only one of --bottom-up, --callers and --callees");
  return asked.empty() ? TreeShape::kTopDown : asked.front();
}

// None leaves the choice to the capture.
std::optional<TreeSource> source_of(const Arguments& arguments) {
  if (arguments.has("page-faults")) return TreeSource::kPageFaults;
  if (arguments.has("samples") || arguments.has("no-zones")) return TreeSource::kSamples;
  return std::nullopt;
}

TreeQuery query_of(const Arguments& arguments, const Style& style) {
  const std::int64_t depth = arguments.count("depth").value_or(style.json ? 0 : kDefaultTextDepth);
  const std::int64_t limit = arguments.count("limit").value_or(0);
  const bool hot_path = arguments.has("hot-path");
  const MinimumSize minimum = minimum_size(arguments);
  if (minimum.time_ns && arguments.has("page-faults")) {
    arguments.reject("min", "a percentage, as page faults need");
  }
  const double default_share = style.json || hot_path ? 0 : kDefaultTextShare;
  return {.shape = shape_of(arguments),
          .zone = arguments.text("callers").value_or(arguments.text("callees").value_or("")),
          .hot_path = hot_path,
          .max_depth = depth == 0 ? SIZE_MAX : static_cast<std::size_t>(depth),
          .min_share = minimum.time_ns ? 0 : minimum.share.value_or(default_share),
          .always_shown_tops = arguments.has("min") ? 0 : kDefaultTextTops,
          .max_nodes = limit == 0 ? SIZE_MAX : static_cast<std::size_t>(limit),
          .min_ns = minimum.time_ns.value_or(0),
          .root = arguments.text("root"),
          .under_zones = !arguments.has("no-zones")};
}

std::vector<Warning> warnings_of(store::Reader& reader, const TreeQuery& query,
                                 const analysis::Tree& tree) {
  const store::Catalog& catalog = reader.catalog();
  store::Selection selection = query.selection;
  if (query.frames) {
    selection = {query.frames->range(), query.frames->tracks(catalog, selection.tracks)};
  }
  std::vector<Warning> warnings = analysis::caveats(reader, selection);
  std::set<std::string> groups;
  for (const analysis::TreeNode& node : tree.nodes) {
    if (!tree.names.function(node.site)) groups.insert(catalog[node.site].group);
  }
  analysis::warn_of_groups_off(catalog, groups, warnings);
  return warnings;
}

std::string tree_json(const TreeOutput& output, const std::vector<Warning>& warnings) {
  constexpr std::array kSources{"zones", "samples", "page_faults"};
  constexpr std::array kAggregates{"mean", "max", "sum"};
  JsonWriter json;
  output.write_nodes(json.begin_object());
  json.field("source", kSources.at(raw(output.query.source)));
  json.field("stack_samples", output.catalog.info.stack_samples);
  if (output.query.frames) {
    json.field("aggregate", kAggregates.at(raw(output.aggregate)));
    write_window(json, output.catalog, *output.query.frames);
  }
  return json.warnings(warnings).end_object().take();
}

std::string empty_text(const store::CaptureInfo& info, const TreeQuery& query) {
  if (query.source == TreeSource::kZones) return no_zones_text(info, query.selection.range);
  if (info.stack_samples == 0) return "The capture has no samples; record with --sample.\n";
  return query.source == TreeSource::kSamples ? "No samples match.\n" : "No page faults match.\n";
}

std::string tree_text(const TreeOutput& output, const Style& style) {
  constexpr std::array kAggregates{"The mean frame", "The most in any one frame", "The sum"};
  const TreeQuery& query = output.query;
  const store::CaptureInfo& info = output.catalog.info;
  std::string text;
  if (query.frames) {
    text = window_text(output.catalog, *query.frames) + "\n";
    if (query.frames->frames.empty()) return text;
    if (query.frames->frames.size() > 1) {
      text += fmt::format("{}:\n", kAggregates.at(raw(output.aggregate)));
    }
  }
  const bool is_empty = output.tree.nodes.empty() && output.tree.hidden_branches == 0;
  text += is_empty ? empty_text(info, query) : output.text(style.width);
  if (query.source == TreeSource::kZones && info.stack_samples > 0) {
    text += "The capture has call-stack samples too: see --samples and --page-faults.\n";
  }
  return text;
}

Query prepare(const Arguments& arguments, const Style& style) {
  const SelectionRequest request(arguments);
  const TreeQuery wanted = query_of(arguments, style);
  const std::optional<TreeSource> source = source_of(arguments);
  const auto aggregate = arguments.choice<Aggregate>(
      "aggregate",
      {{"mean", Aggregate::kMean}, {"max", Aggregate::kMaximum}, {"sum", Aggregate::kSum}});
  const bool takes_maximum = aggregate == Aggregate::kMaximum;
  if (takes_maximum && source) {
    throw UsageError("a frame has too few samples for --aggregate max; use mean or sum");
  }
  std::optional<WindowRequest> window;
  if (WindowRequest::is_given(arguments) || arguments.has("aggregate")) window.emplace(arguments);

  return [=](store::Reader& reader) -> Answer {
    const store::CaptureInfo& info = reader.info();
    TreeQuery query = wanted;
    query.selection = request.resolve(reader.catalog());
    query.takes_maximum = takes_maximum;
    const bool has_only_samples = info.zones == 0 && info.stack_samples > 0 && !takes_maximum;
    query.source = source.value_or(has_only_samples ? TreeSource::kSamples : TreeSource::kZones);
    if (window) {
      query.frames = window->resolve(reader);
      if (!query.frames->set) throw RequestError(std::string(kNoFramesMarked));
    }
    const std::int64_t divisor = divisor_of(query, aggregate);
    query.min_ns = std::min(query.min_ns, INT64_MAX / divisor) * divisor;

    const analysis::Tree tree = analysis::zone_tree(reader, query);
    const std::vector<Warning> warnings = warnings_of(reader, query, tree);
    const TreeOutput output{reader.catalog(), query, tree, aggregate};
    return {style.json ? tree_json(output, warnings) : tree_text(output, style), warnings};
  };
}

}  // namespace

Report tree_report() {
  using Kind = Option::Kind;
  return {
      "tree",
      "The call tree of zones or samples: top-down, bottom-up, callers, callees or the hot path",
      "  tickline tree game.tickline --thread main --depth 3\n"
      "  tickline tree game.tickline --hot-path --from 2s --to 2.1s\n"
      "  tickline tree game.tickline --bottom-up --min 1%\n"
      "  tickline tree game.tickline --frame 212 --min 1ms\n"
      "  tickline tree game.tickline --last 30 --aggregate max\n"
      "  tickline tree game.tickline --samples --bottom-up\n"
      "  tickline tree game.tickline --callers '(physics)step'",
      {{Kind::kFlag, "bottom-up", "", "Start from each zone's self time and go to its callers"},
       {Kind::kValue, "callers", "ZONE", "Who calls this zone"},
       {Kind::kValue, "callees", "ZONE", "What this zone calls"},
       {Kind::kFlag, "hot-path", "", "Follow only the heaviest branch"},
       {Kind::kValue, "root", "ZONE", "Only this zone and what it calls, in any of these shapes"},
       {Kind::kFlag, "samples", "", "Call-stack samples, under the zones that were open"},
       {Kind::kFlag, "page-faults", "", "The call stacks of page faults, likewise"},
       {Kind::kFlag, "no-zones", "", "Samples or page faults by their call stacks alone"},
       {Kind::kValue, "aggregate", "HOW", "Over frames: mean (default), max or sum"},
       kWindowSetOption,
       kSetIdOption,
       kFrameOption,
       kFramesOption,
       kLastOption,
       {Kind::kValue, "depth", "N", "At most N levels; 0 is all (default: 100, in JSON 0)"},
       {Kind::kValue, "limit", "N", "At most N rows; 0 is all (default)"},
       {Kind::kValue, "min", "AMOUNT",
        "Hide branches under a share or a time: 1%, 2ms (default: 0.1%, in JSON 0)"},
       kThreadOption,
       kTrackOption,
       kFromOption,
       kToOption},
      prepare};
}

}  // namespace tickline::reports

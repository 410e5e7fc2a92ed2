#include "reports/table/tree_output.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/common/names.hpp"
#include "model/words.hpp"
#include "reports/table/counter_output.hpp"
#include "reports/table/top_report.hpp"
#include "reports/text/table.hpp"
#include "reports/text/units.hpp"

namespace tickline::reports {
namespace {

using analysis::TreeNode;
using analysis::TreeSource;

std::int64_t divide_rounding(std::int64_t sum, std::int64_t divisor) {
  return saturating_add(sum, divisor / 2) / divisor;
}

double divide(std::int64_t sum, std::int64_t divisor) {
  return static_cast<double>(sum) / static_cast<double>(divisor);
}

std::string title_of(const TreeOutput& output, const TreeNode& node) {
  if (const Symbol* symbol = output.tree.names.function(node.site)) return symbol->function;
  const Site& site = output.catalog[node.site];
  const char* mark = output.query.source == TreeSource::kZones ? "" : " [zone]";
  return with_role(analysis::full_name(site.path, site.name) + mark, site.role);
}

void write_name(JsonWriter& json, const TreeOutput& output, const TreeNode& node) {
  if (const Symbol* symbol = output.tree.names.function(node.site)) {
    json.field("name", symbol->function).field("path", "").field("group", "");
    json.field("kind", "function").field("module", symbol->module);
    json.field("file", symbol->file).field("line", symbol->line);
    return;
  }
  const Site& site = output.catalog[node.site];
  json.field("name", site.name).field("path", site.path).field("group", site.group);
  json.field("kind", "zone").field("role", role_name(site.role));
}

}  // namespace

MinimumSize minimum_size(const Arguments& arguments) {
  const std::string text = arguments.text("min").value_or("");
  // A bare number is a percentage.
  if (text.find_first_not_of("0123456789.%") == std::string::npos) return {arguments.share("min")};
  const std::optional<Nanos> time_ns = parse_duration(text);
  if (!time_ns) arguments.reject("min", "a percentage such as 0.5% or a time such as 2ms");
  return {.time_ns = time_ns};
}

std::int64_t divisor_of(const analysis::TreeQuery& query, Aggregate aggregate) {
  if (aggregate != Aggregate::kMean || !query.frames) return 1;
  return std::max<std::int64_t>(std::ssize(query.frames->frames), 1);
}

std::string TreeOutput::table(std::size_t width) const {
  const bool is_inverted = analysis::is_inverted(query.shape);
  const bool has_zones = query.source == TreeSource::kZones;
  const bool has_faults = query.source == TreeSource::kPageFaults;
  std::vector<Table::Column> columns{{"share"},
                                     {has_faults ? "faults" : "total"},
                                     {"self"},
                                     {has_zones ? "count" : "samples"},
                                     {fmt::format("{}{}", has_zones ? "zone" : "function",
                                                  is_inverted ? ", then its callers" : ""),
                                      Table::Align::kLeft}};
  // Maxima come from different frames, so they are no parts of a whole.
  if (query.takes_maximum) columns.erase(columns.begin());
  const auto amount = [&](std::int64_t sum) {
    return has_faults ? format_real(divide(sum, divisor()))
                      : format_duration(divide_rounding(sum, divisor()));
  };

  Table table(columns);
  for (const TreeNode& node : tree.nodes) {
    const bool counted = node.count > 0;
    std::vector<std::string> cells{
        format_share(node.weight_ns, tree.weight_ns), counted ? amount(node.total_ns) : "-",
        counted ? amount(node.self_ns) : "-",
        counted ? format_real(divide(node.count, divisor())) : "-",
        indent(node.depth) + (is_inverted && node.depth > 0 ? "< " : "") + title_of(*this, node)};
    if (query.takes_maximum) cells.erase(cells.begin());
    table.add_row(std::move(cells));
  }
  return table.render(width);
}

std::string TreeOutput::text(std::size_t width) const {
  std::string text = table(width);
  if (std::ranges::any_of(tree.nodes, [](const TreeNode& node) { return node.count == 0; })) {
    text += "A zone without figures never ended, or began before the range.\n";
  }
  if (tree.hidden_branches > 0) {
    text += fmt::format("... and {} left out; see --min, --depth and --limit\n",
                        format_count(tree.hidden_branches, "branch", "branches"));
  }
  return text;
}

void TreeOutput::write_nodes(JsonWriter& json) const {
  const bool has_faults = query.source == TreeSource::kPageFaults;
  const auto amount = [&](const char* time_key, const char* faults_key, std::int64_t sum) {
    const char* key = has_faults ? faults_key : time_key;
    // A fraction of a fault is worth telling, and a fraction of a nanosecond is not.
    if (has_faults && divisor() > 1) {
      json.field(key, divide(sum, divisor()));
    } else {
      json.field(key, divide_rounding(sum, divisor()));
    }
  };
  json.objects("nodes", tree.nodes, [&](const TreeNode& node) {
    write_name(json, *this, node);
    json.field("depth", node.depth).field("parent", node.parent).key("count");
    divisor() == 1 ? json.value(node.count) : json.value(divide(node.count, divisor()));
    amount("total_ns", "total_faults", node.total_ns);
    amount("self_ns", "self_faults", node.self_ns);
    amount("weight_ns", "weight_faults", node.weight_ns);
  });
  amount("weight_ns", "weight_faults", tree.weight_ns);
  json.field("hidden_branches", tree.hidden_branches);
}

}  // namespace tickline::reports

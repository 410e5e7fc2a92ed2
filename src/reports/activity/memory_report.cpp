#include <fmt/core.h>

#include "analysis/common/caveats.hpp"
#include "analysis/common/names.hpp"
#include "analysis/memory/memory.hpp"
#include "reports/activity/activity_reports.hpp"
#include "reports/common_options.hpp"
#include "reports/json_writer.hpp"
#include "reports/text/terminal_text.hpp"
#include "reports/text/units.hpp"

namespace tickline::reports {
namespace {

using analysis::LiveSite;
using analysis::MemoryMoment;
using analysis::PoolUsage;
using store::Catalog;

const char* moment_name(MemoryMoment moment) {
  return moment == MemoryMoment::kPeak ? "peak" : "end";
}

void write_pool(JsonWriter& json, const Catalog& catalog, const PoolUsage& usage,
                const RowLimit& limit) {
  const Plot& pool = catalog[usage.pool];
  json.field("plot_id", usage.pool).field("name", pool.name).field("path", pool.path);
  json.field("pid", catalog[pool.process].pid);
  json.field("start_bytes", usage.start_bytes).field("end_bytes", usage.end_bytes);
  json.field("peak_bytes", usage.peak_bytes).field("peak_ns", usage.peak_ns);
  json.field("allocations", usage.allocated.count);
  json.field("allocated_bytes", usage.allocated.size_bytes);
  json.field("frees", usage.freed.count).field("freed_bytes", usage.freed.size_bytes);
  json.objects("live", limit.shown(usage.live), [&](const LiveSite& live) {
    const Site& site = catalog[live.site];
    json.field("site_id", live.site).field("name", site.name).field("path", site.path);
    json.field("file", site.file).field("line", site.line).field("function", site.function);
    json.field("count", live.blocks.count).field("size_bytes", live.blocks.size_bytes);
  });
  json.field("hidden_rows", limit.hidden(usage.live.size()));
}

std::string pool_title(const Catalog& catalog, PlotId id) {
  const Plot& pool = catalog[id];
  const std::string name = analysis::full_name(pool.path, pool.name);
  return catalog.processes.size() == 1 ? name
                                       : fmt::format("{} [{}]", name, catalog[pool.process].pid);
}

std::string live_text(const Catalog& catalog, const PoolUsage& usage, MemoryMoment moment,
                      const RowLimit& limit) {
  const std::string pool = terminal_text(pool_title(catalog, usage.pool));
  if (usage.live.empty())
    return fmt::format("Nothing is live in {} at the {}.\n\n", pool, moment_name(moment));
  const std::int64_t all_bytes = moment == MemoryMoment::kPeak ? usage.peak_bytes : usage.end_bytes;
  Table table({{"site", Table::Align::kLeft},
               {"source", Table::Align::kLeft},
               {"blocks"},
               {"size"},
               {"share"}});
  for (const LiveSite& live : limit.shown(usage.live)) {
    const Site& site = catalog[live.site];
    const std::string file = site.file.substr(site.file.find_last_of("/\\") + 1);
    table.add_row({analysis::full_name(site.path, site.name),
                   file.empty() ? "-" : fmt::format("{}:{}", file, site.line),
                   format_count(live.blocks.count), format_size(live.blocks.size_bytes),
                   format_share(live.blocks.size_bytes, all_bytes)});
  }
  return limit.section(fmt::format("Live in {} at the {}", pool, moment_name(moment)), table,
                       usage.live.size());
}

std::string memory_text(const Catalog& catalog, const std::vector<PoolUsage>& pools,
                        MemoryMoment moment, const RowLimit& limit) {
  Table table({{"pool", Table::Align::kLeft},
               {"at start"},
               {"at end"},
               {"peak"},
               {"peak at"},
               {"allocations"},
               {"allocated"},
               {"frees"},
               {"freed"}});
  std::string live;
  for (const PoolUsage& usage : limit.shown(pools)) {
    table.add_row({pool_title(catalog, usage.pool), format_size(usage.start_bytes),
                   format_size(usage.end_bytes), format_size(usage.peak_bytes),
                   format_duration(usage.peak_ns), format_count(usage.allocated.count),
                   format_size(usage.allocated.size_bytes), format_count(usage.freed.count),
                   format_size(usage.freed.size_bytes)});
    live += live_text(catalog, usage, moment, limit);
  }
  return sections_or(limit.section("", table, pools.size()) + live,
                     catalog.info.allocations > 0
                         ? "No allocations match.\n"
                         : "The capture has no allocations. TL_ALLOC and TL_FREE record them.\n");
}

Query prepare(const Arguments& arguments, const Style& style) {
  const SelectionRequest request(arguments);
  const RowLimit limit(arguments, style);
  const std::string pattern = arguments.text("filter").value_or("");
  const auto moment = arguments.choice<MemoryMoment>(
      "at", {{"end", MemoryMoment::kEnd}, {"peak", MemoryMoment::kPeak}});
  return [=](store::Reader& reader) -> Answer {
    const store::Selection selection = request.resolve(reader.catalog());
    const std::vector<PoolUsage> pools =
        analysis::memory_usage(reader, {selection, pattern, moment});
    // Any thread may have lost a free, and at any time before.
    const std::vector<Warning> warnings =
        analysis::caveats(reader, {{.to_ns = selection.range.to_ns}});
    if (!style.json) return {memory_text(reader.catalog(), pools, moment, limit), warnings};
    JsonWriter json;
    json.begin_object().field("live_at", moment_name(moment));
    json.objects("pools", limit.shown(pools),
                 [&](const PoolUsage& usage) { write_pool(json, reader.catalog(), usage, limit); });
    json.field("hidden_rows", limit.hidden(pools.size()));
    return {json.warnings(warnings).end_object().take(), warnings};
  };
}

}  // namespace

Report memory_report() {
  using Kind = Option::Kind;
  return {"memory",
          "The usage and the peak of each memory pool, and what is still live by site",
          "  tickline memory game.tickline\n"
          "  tickline memory game.tickline --at peak --filter textures\n"
          "  tickline memory game.tickline --from 10s --to 20s --json",
          {{Kind::kValue, "at", "WHEN", "List what is live at the end (default) or at the peak"},
           {Kind::kValue, "filter", "TEXT", "Only pools whose name holds this; * is a wildcard"},
           {Kind::kValues, "thread", "NAME", "Only the blocks that this thread allocated"},
           kTrackOption,
           kFromOption,
           kToOption,
           kRowLimitOption},
          prepare};
}

}  // namespace tickline::reports

#include "analysis/table/groups.hpp"
#include "reports/table/top_report.hpp"
#include "reports/text/table.hpp"
#include "reports/text/units.hpp"

namespace tickline::reports {
namespace {

using analysis::GroupSummary;

std::string groups_json(const std::vector<GroupSummary>& groups) {
  JsonWriter json;
  json.begin_object().objects("groups", groups, [&](const GroupSummary& group) {
    json.field("name", group.name).field("identifier", group.identifier);
    json.field("category", group.category).field("sort_order", group.sort_order);
    json.field("is_verbose", group.is_verbose).field("is_enabled", group.is_enabled);
    json.field("was_ever_off", group.was_ever_off);
    json.field("zones", group.zones).field("stats", group.stats);
  });
  return json.end_object().take();
}

std::string groups_text(const std::vector<GroupSummary>& groups, std::size_t width) {
  if (groups.empty()) return "The capture has no groups. Declare them with TL_GROUP.\n";
  constexpr auto kLeft = Table::Align::kLeft;
  Table table({{"group", kLeft},
               {"identifier", kLeft},
               {"category", kLeft},
               {"default", kLeft},
               {"state", kLeft},
               {"zones"},
               {"stats"}});
  for (const GroupSummary& group : groups) {
    const char* on = group.was_ever_off ? "on, was off" : "on";
    table.add_row({group.name, group.identifier, group.category,
                   group.is_verbose ? "off (verbose)" : "on", group.is_enabled ? on : "off",
                   format_count(group.zones), format_count(group.stats)});
  }
  return table.render(width);
}

Query prepare(const Arguments& /*arguments*/, const Style& style) {
  return [=](store::Reader& reader) -> Answer {
    const std::vector<GroupSummary> groups = analysis::list_groups(reader.catalog());
    return {style.json ? groups_json(groups) : groups_text(groups, style.width)};
  };
}

}  // namespace

Report groups_report() {
  return {"groups",
          "List the stat groups, or switch them in a program that is being recorded",
          "  tickline groups game.tickline\n"
          "  tickline groups game.tickline --enable Audit\n"
          "  tickline groups game.tickline --disable all --enable Physics\n"
          "  tickline groups game.tickline --reset all",
          {},
          prepare};
}

}  // namespace tickline::reports

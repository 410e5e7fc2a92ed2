#pragma once

// The table of per-frame figures, as `top`, `stats --per-frame` and the live screen ask for it.

#include "analysis/table/frame_table.hpp"
#include "reports/common_options.hpp"
#include "reports/table/window_request.hpp"

namespace tickline::reports {

inline constexpr std::size_t kTopFrames = 60;

inline constexpr Option kGroupOption{Option::Kind::kValues, "group", "GROUP",
                                     "Only this group, by its name or identifier"};
inline constexpr Option kFilterOption{Option::Kind::kValue, "filter", "TEXT",
                                      "Only names that hold this, in any case; * is a wildcard"};
inline constexpr Option kPathOption{Option::Kind::kValue, "path", "PATH",
                                    "Only zones at or below this path, such as game/ai"};

struct TableRequest {
  // `default_frames` counts from the end, and holds unless the arguments choose frames.
  TableRequest(const Arguments& arguments, std::size_t default_frames);

  WindowRequest window;
  SelectionRequest selection;
  std::vector<std::string> groups;
  analysis::TableQuery query;  // But for its tracks and groups.
  std::size_t max_zones = SIZE_MAX;
};

struct TableAnswer {
  analysis::FrameWindow window;
  analysis::FrameTable table;
  std::int64_t hidden_rows = 0;
  std::vector<Warning> warnings;
};

TableAnswer answer_table(store::Reader& reader, const TableRequest& request);

// The tables alone, without the line about the frames. A narrow width costs columns.
std::string table_text(const store::Catalog& catalog, const TableAnswer& answer, std::size_t width);
std::string table_json(const store::Catalog& catalog, const TableAnswer& answer);

Query prepare_table(const Arguments& arguments, const Style& style, std::size_t default_frames);

Report top_report();
Report groups_report();

// A zone's full name, and its role unless that is work: "wait [idle]".
std::string with_role(std::string title, SiteRole role);
// The spaces that go before the name of a node of a tree.
std::string indent(std::uint32_t depth);

}  // namespace tickline::reports

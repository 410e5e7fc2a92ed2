#pragma once

// The reports that only the viewer asks for. docs/timeline-api.md describes them.

#include "reports/json_writer.hpp"
#include "reports/report.hpp"
#include "store/read/events.hpp"
#include "store/timeline/query.hpp"

namespace tickline::reports {

Report layout_report();
Report timeline_report();
Report item_report();
Report messages_report();
Report links_report();
Report frame_report();

void write_attributes(JsonWriter& json, const std::vector<store::OwnedAttribute>& attributes);

const char* kind_name(store::LaneKind kind);
// As in "z3".
std::string lane_id(store::Lane lane);
// These throw UsageError.
store::Lane parse_lane(std::string_view text, const store::Catalog& catalog);
std::int64_t required_count(const Arguments& arguments, std::string_view name);
// Unlike a time on the command line, it may be negative: a view can start before the capture.
std::optional<Nanos> signed_time(const Arguments& arguments, std::string_view name);
Nanos required_time(const Arguments& arguments, std::string_view name);

Report viewer_report(std::string_view name, std::initializer_list<std::string_view> value_options,
                     Query (*prepare)(const Arguments&, const Style&));

}  // namespace tickline::reports

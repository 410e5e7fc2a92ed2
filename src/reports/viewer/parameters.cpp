#include <fmt/core.h>

#include "model/parse.hpp"
#include "reports/text/units.hpp"
#include "reports/viewer/viewer_reports.hpp"

namespace tickline::reports {
namespace {

std::int64_t required(std::optional<std::int64_t> value, std::string_view name) {
  if (!value) throw UsageError(fmt::format("'{}' is missing", name));
  return *value;
}

}  // namespace

std::string lane_id(store::Lane lane) {
  return fmt::format("{}{}", raw(lane.kind), lane.owner);
}

store::Lane parse_lane(std::string_view text, const store::Catalog& catalog) {
  if (const auto owner =
          text.empty() ? std::nullopt : parse_number<std::uint32_t>(text.substr(1))) {
    const store::Lane lane{static_cast<store::LaneKind>(text[0]), *owner};
    if (store::lane_exists(catalog, lane)) return lane;
  }
  throw UsageError(fmt::format("'{}' is not a lane of this capture", text));
}

std::int64_t required_count(const Arguments& arguments, std::string_view name) {
  return required(arguments.count(name), name);
}

std::optional<Nanos> signed_time(const Arguments& arguments, std::string_view name) {
  const std::string text = arguments.text(name).value_or("");
  const std::optional<Nanos> before_ns =
      text.starts_with('-') ? parse_duration(text.substr(1)) : std::nullopt;
  return before_ns ? -*before_ns : arguments.duration(name);
}

Nanos required_time(const Arguments& arguments, std::string_view name) {
  return required(signed_time(arguments, name), name);
}

Report viewer_report(std::string_view name, std::initializer_list<std::string_view> value_options,
                     Query (*prepare)(const Arguments&, const Style&)) {
  Report report{.name = name, .prepare = prepare, .on_command_line = false};
  for (const std::string_view option : value_options)
    report.options.push_back({Option::Kind::kValues, option});
  return report;
}

}  // namespace tickline::reports

#include "reports/frames/frame_reports.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "analysis/common/names.hpp"
#include "reports/text/units.hpp"

namespace tickline::reports {

std::vector<Report> frame_reports() {
  return {frames_report(), why_report()};
}

FramesRequest::FramesRequest(const Arguments& arguments)
    : set_(arguments.text("set")),
      set_id_(arguments.count("set-id")),
      zone_(arguments.text("zone")),
      budget_ns_(arguments.duration("budget")) {
  if ((set_ ? 1 : 0) + (set_id_ ? 1 : 0) + (zone_ ? 1 : 0) > 1) {
    throw UsageError("give only one of --set, --set-id and --zone");
  }
}

std::vector<analysis::FrameSource> FramesRequest::resolve(const store::Catalog& catalog) const {
  if (zone_) return {analysis::zone_named(catalog, *zone_)};
  if (!set_id_) return analysis::sets_named(catalog, set_);
  if (*set_id_ >= std::ssize(catalog.frame_sets)) {
    throw UsageError(fmt::format("--set-id: {} is not the id of a frame set", *set_id_));
  }
  return {analysis::source_of(catalog, static_cast<FrameSetId>(*set_id_))};
}

std::string source_title(const store::Catalog& catalog, const analysis::FrameSource& source) {
  std::string title = analysis::full_name(source.path, source.name);
  const auto is_namesake = [&](const FrameSet& set) {
    return set.name == source.name && set.path == source.path;
  };
  if (source.set &&
      std::count_if(catalog.frame_sets.begin(), catalog.frame_sets.end(), is_namesake) > 1) {
    const ProcessId process = catalog[*source.set].process;
    title += fmt::format(" in {} [{}]", catalog.display_name(process), catalog[process].pid);
  }
  return title;
}

std::string budget_text(analysis::Budget budget) {
  const std::string limit = format_duration(budget.limit_ns);
  if (budget.origin == analysis::Budget::Origin::kProgram) {
    return "the program's budget of " + limit;
  }
  const bool is_default = budget.origin == analysis::Budget::Origin::kMedian;
  return fmt::format("the budget of {} ({})", limit, is_default ? "2 x the median" : "--budget");
}

void write_budget(JsonWriter& json, analysis::Budget budget) {
  constexpr std::array kOrigins{"option", "program", "median"};
  json.field("budget_ns", budget.limit_ns).field("budget_from", kOrigins.at(raw(budget.origin)));
}

}  // namespace tickline::reports

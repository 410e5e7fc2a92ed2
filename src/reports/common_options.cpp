#include "reports/common_options.hpp"

#include <fmt/core.h>

#include "analysis/common/names.hpp"
#include "reports/text/units.hpp"

namespace tickline::reports {

SelectionRequest::SelectionRequest(const Arguments& arguments)
    : range_{arguments.duration("from").value_or(INT64_MIN),
             arguments.duration("to").value_or(INT64_MAX)},
      threads_(arguments.texts("thread")) {
  if (range_.from_ns > range_.to_ns) throw UsageError("--from is later than --to");
}

store::Selection SelectionRequest::resolve(const store::Catalog& catalog) const {
  if (threads_.empty()) return {range_};
  return {range_, analysis::tracks_named(catalog, threads_)};
}

std::string no_zones_text(const store::CaptureInfo& info, TimeRange range) {
  if (info.zones == 0) return "The capture has no finished zones.\n";
  if (range.from_ns <= info.duration_ns) return "No zones match.\n";
  return fmt::format("No zones match: the capture ends at {}.\n",
                     format_duration(info.duration_ns));
}

}  // namespace tickline::reports

#include "reports/common_options.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/common/names.hpp"
#include "model/parse.hpp"
#include "reports/text/units.hpp"

namespace tickline::reports {

SelectionRequest::SelectionRequest(const Arguments& arguments)
    : range_{arguments.duration("from").value_or(INT64_MIN),
             arguments.duration("to").value_or(INT64_MAX)},
      threads_(arguments.texts("thread")),
      tracks_(arguments.texts("track")) {
  if (range_.from_ns > range_.to_ns) throw UsageError("--from is later than --to");
}

store::Selection SelectionRequest::resolve(const store::Catalog& catalog) const {
  if (threads_.empty() && tracks_.empty()) return {range_};
  std::vector<TrackId> tracks = analysis::tracks_named(catalog, threads_);
  for (const std::string& text : tracks_) {
    const auto id = parse_number<std::uint32_t>(text);
    if (!id || *id >= catalog.tracks.size()) {
      throw UsageError(fmt::format("--track: '{}' is not the id of a track", text));
    }
    tracks.push_back(TrackId{*id});
  }
  std::sort(tracks.begin(), tracks.end());
  return {range_, tracks};
}

std::string no_zones_text(const store::CaptureInfo& info, TimeRange range) {
  if (info.zones == 0) return "The capture has no finished zones.\n";
  if (range.from_ns <= info.duration_ns) return "No zones match.\n";
  return fmt::format("No zones match: the capture ends at {}.\n",
                     format_duration(info.duration_ns));
}

}  // namespace tickline::reports

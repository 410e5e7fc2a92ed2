#include "reports/cycles/loop_request.hpp"

#include <fmt/core.h>

#include "analysis/common/names.hpp"

namespace tickline::reports {

LoopRequest::LoopRequest(const Arguments& arguments)
    : name_(arguments.text("loop")),
      id_(arguments.count("loop-id")),
      zone_(arguments.text("zone")),
      period_ns_(arguments.duration("period")),
      selection_(arguments) {
  if ((name_ ? 1 : 0) + (id_ ? 1 : 0) + (zone_ ? 1 : 0) > 1)
    throw UsageError("give only one of --loop, --loop-id and --zone");
  if (period_ns_ && (*period_ns_ == 0 || *period_ns_ > kMaxTime))
    arguments.reject("period", "a time above 0, such as 4ms");
  if (period_ns_ && !zone_)
    throw UsageError("--period goes with --zone; a recorded loop tells its own");
  if ((arguments.has("thread") || arguments.has("track")) && !zone_)
    throw UsageError("--thread goes with --zone; a recorded loop may change threads");
}

std::vector<analysis::LoopSource> LoopRequest::resolve(store::Reader& reader) const {
  const store::Catalog& catalog = reader.catalog();
  if (zone_)
    return {analysis::zone_as_loop(reader, *zone_, period_ns_, selection_.resolve(catalog).tracks)};
  if (!id_) return analysis::loops_named(catalog, name_);
  if (*id_ >= std::ssize(catalog.loops))
    throw UsageError(fmt::format("--loop-id: {} is not the id of a loop", *id_));
  return {analysis::source_of(catalog, static_cast<LoopId>(*id_))};
}

std::string loop_title(const store::Catalog& catalog, const analysis::LoopSource& source) {
  std::string title = analysis::full_name(source.path, source.name);
  if (!source.loop) return title;
  const Loop& loop = catalog[*source.loop];
  bool has_other_instance = false;
  bool has_other_site = false;
  bool has_other_process = false;
  for (const Loop& other : catalog.loops) {
    if (catalog[other.site].name != source.name || catalog[other.site].path != source.path)
      continue;
    const bool is_beside = other.process == loop.process;
    has_other_process = has_other_process || !is_beside;
    has_other_instance = has_other_instance || (is_beside && other.instance != loop.instance);
    has_other_site = has_other_site || (is_beside && other.site != loop.site);
  }
  if (has_other_instance) title += fmt::format(" of {:#x}", loop.instance);
  if (const Site& site = catalog[loop.site]; has_other_site)
    title += fmt::format(" at {}:{}", site.file.substr(site.file.rfind('/') + 1), site.line);
  if (has_other_process)
    title +=
        fmt::format(" in {} [{}]", catalog.display_name(loop.process), catalog[loop.process].pid);
  return title;
}

std::optional<analysis::Bins> bins_option(const Arguments& arguments, std::string_view name) {
  const std::optional<std::string> text = arguments.text(name);
  if (!text) return std::nullopt;
  const std::optional<analysis::Bins> bins = analysis::Bins::parse(*text);
  if (!bins) arguments.reject(name, "a width, a count up to 100000 and a low, such as 0.25,20,2");
  return bins;
}

}  // namespace tickline::reports

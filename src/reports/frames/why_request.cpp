#include "reports/frames/why_request.hpp"

#include <fmt/core.h>

#include "reports/common_options.hpp"
#include "reports/text/units.hpp"

namespace tickline::reports {
namespace {

using analysis::SeriesFrame;

constexpr std::size_t kExaminedOverHttp = 10'000;

}  // namespace

std::optional<std::int64_t> WhyFindings::index() const {
  if (subject == nullptr || subject->series.source().near_ns) return std::nullopt;
  return explanation.frame.index;
}

WhyRequest::WhyRequest(const Arguments& arguments, const Style& style)
    : frames_(arguments),
      hitches_{SelectionRequest(arguments).range(), frames_.budget_ns()},
      index_(arguments.count("index")),
      at_ns_(arguments.duration("at")),
      track_(arguments.count("track")),
      depth_(arguments.count("depth")) {
  if (index_ && at_ns_) throw UsageError("give only one of --index and --at");
  if ((track_ || depth_) && !(track_ && depth_ && at_ns_ && !frames_.chooses_source())) {
    throw UsageError("--track, --depth and --at choose a zone together, with no --set or --zone");
  }
  if (const std::optional<std::int64_t> limit = arguments.count("limit")) {
    const std::size_t most = style.over_http ? kExaminedOverHttp : SIZE_MAX;
    hitches_.examine = *limit == 0 ? most : std::min<std::size_t>(*limit, most);
  }
}

void WhyRequest::investigate(store::Reader& reader, WhyFindings& findings) const {
  analysis::Explainer explainer(reader);
  SeriesFrame frame;
  if (track_) {
    frame = choose_zone(reader, explainer, findings);
  } else if (index_ || at_ns_) {
    frame = choose_frame(reader, findings);
  } else {
    for (analysis::FrameSource& source : frames_.resolve(reader.catalog())) {
      findings.subjects.emplace_back(reader, std::move(source), frames_.budget_ns());
    }
    findings.survey = survey_hitches(explainer, findings.subjects, hitches_);
    if (!findings.survey->worst) return;
    findings.subject = findings.survey->worst->subject;
    frame = findings.survey->worst->frame;
  }
  findings.budget = findings.subject->series.budget(frames_.budget_ns());
  findings.explanation = explainer.explain(*findings.subject, frame);
}

SeriesFrame WhyRequest::choose_zone(store::Reader& reader, analysis::Explainer& explainer,
                                    WhyFindings& findings) const {
  if (*track_ >= std::ssize(reader.catalog().tracks)) {
    throw UsageError(fmt::format("--track: {} is not the id of a track", *track_));
  }
  const auto depth = static_cast<std::uint32_t>(std::min<std::int64_t>(*depth_, kMaxZoneDepth));
  auto [source, frame] = explainer.zone_at(static_cast<TrackId>(*track_), depth, *at_ns_);
  findings.subject =
      &findings.subjects.emplace_back(reader, std::move(source), frames_.budget_ns());
  return frame;
}

// From the first set that has such a frame. Of several that hold a time, the longest is meant.
SeriesFrame WhyRequest::choose_frame(store::Reader& reader, WhyFindings& findings) const {
  const std::vector<analysis::FrameSource> sources = frames_.resolve(reader.catalog());
  if (sources.empty()) {
    throw RequestError("the capture has no frames; --zone makes frames of any zone");
  }
  std::string problem;
  for (const analysis::FrameSource& source : sources) {
    findings.subjects.clear();
    findings.subject = &findings.subjects.emplace_back(reader, source, frames_.budget_ns());
    std::optional<SeriesFrame> found;
    std::int64_t first_index = INT64_MAX;
    std::int64_t last_index = INT64_MIN;
    findings.subject->series.for_each([&](const SeriesFrame& frame) {
      first_index = std::min(first_index, frame.index);
      last_index = std::max(last_index, frame.index);
      const bool fits = index_ ? frame.index == *index_
                               : TimeRange{frame.start_ns, frame.end_ns()}.contains(*at_ns_);
      if (fits && (!found || frame.duration_ns > found->duration_ns)) found = frame;
    });
    if (found) return *found;
    if (!problem.empty()) continue;

    problem = fmt::format("'{}' has no {} ", source_title(reader.catalog(), source),
                          source.set ? "frame" : "finished instance");
    problem += index_ ? std::to_string(*index_) : "at " + format_duration(*at_ns_);
    if (!index_ || first_index > last_index) continue;
    problem += *index_ > first_index && *index_ < last_index
                   ? "; its marks were not recorded"
                   : fmt::format("; they run from {} to {}", first_index, last_index);
    // A number means the main set, and must not slip to another one that happens to be longer.
    if (!frames_.chooses_source()) break;
  }
  throw RequestError(problem);
}

}  // namespace tickline::reports

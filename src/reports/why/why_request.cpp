#include "reports/why/why_request.hpp"

#include <fmt/core.h>

#include "analysis/common/names.hpp"

namespace tickline::reports {
namespace {

using analysis::SeriesFrame;

std::optional<analysis::Hitch> frame_of(const Trigger& trigger, const store::Catalog& catalog,
                                        const std::deque<analysis::Subject>& subjects) {
  std::optional<analysis::Hitch> found;
  if (trigger.kind != TriggerKind::kFrame) return found;
  for (const analysis::Subject& subject : subjects) {
    const analysis::FrameSource& source = subject.series.source();
    if (!source.set || catalog[*source.set].process != catalog[trigger.track].process ||
        analysis::full_name(source.path, source.name) != trigger.name)
      continue;
    subject.series.for_each([&](const SeriesFrame& frame) {
      if (TimeRange{frame.start_ns, frame.end_ns()}.contains(trigger.middle_ns()))
        found = {&subject, frame};
    });
  }
  return found;
}

}  // namespace

std::optional<std::int64_t> WhyFindings::index() const {
  if (subject == nullptr || subject->series.source().near_ns) return std::nullopt;
  return explanation.frame.index;
}

WhyRequest::WhyRequest(const Arguments& arguments, const WhyChoice& choice)
    : frames_(arguments),
      choice_(choice),
      track_(arguments.count("track")),
      depth_(arguments.count("depth")) {
  // With --period, a track only narrows the zone that serves as a loop.
  if (arguments.has("period")) return;
  if ((track_ || depth_) && !(track_ && depth_ && choice_.at_ns && !frames_.chooses_source())) {
    throw UsageError("--track, --depth and --at choose a zone together, with no --set or --zone");
  }
}

void WhyRequest::investigate(store::Reader& reader, WhyFindings& findings,
                             const Trigger* trigger) const {
  analysis::Explainer explainer(reader);
  SeriesFrame frame;
  if (track_) {
    frame = choose_zone(reader, explainer, findings);
  } else if (choice_.is_of_one()) {
    frame = choose_frame(reader, findings);
  } else {
    for (analysis::FrameSource& source : frames_.resolve(reader.catalog())) {
      findings.subjects.emplace_back(reader, std::move(source), frames_.budget_ns());
    }
    findings.survey = survey_hitches(explainer, findings.subjects,
                                     {choice_.range, frames_.budget_ns(), choice_.examine});
    std::optional<analysis::Hitch> hitch;
    if (trigger != nullptr) hitch = frame_of(*trigger, reader.catalog(), findings.subjects);
    if (!hitch) hitch = findings.survey->worst;
    if (!hitch) return;
    findings.subject = hitch->subject;
    frame = hitch->frame;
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
  auto [source, frame] = explainer.zone_at(static_cast<TrackId>(*track_), depth, *choice_.at_ns);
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
      if (choice_.fits(frame) && (!found || frame.duration_ns > found->duration_ns)) found = frame;
    });
    if (found) return *found;
    if (!problem.empty()) continue;

    problem = fmt::format("'{}' has no {} ", source_title(reader.catalog(), source),
                          source.set ? "frame" : "finished instance");
    problem += choice_.text();
    if (!choice_.index || first_index > last_index) continue;
    problem += *choice_.index > first_index && *choice_.index < last_index
                   ? "; its marks were not recorded"
                   : fmt::format("; they run from {} to {}", first_index, last_index);
    // A number means the main set, and must not slip to another one that happens to be longer.
    if (!frames_.chooses_source()) break;
  }
  throw RequestError(problem);
}

}  // namespace tickline::reports

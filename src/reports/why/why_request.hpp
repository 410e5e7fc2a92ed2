#pragma once

#include "analysis/why/hitches.hpp"
#include "reports/frames/frame_reports.hpp"
#include "reports/why/why_choice.hpp"

namespace tickline::reports {

// What the options of `why` lead to.
struct WhyFindings {
  std::deque<analysis::Subject> subjects;
  const analysis::Subject* subject = nullptr;  // None if there is no hitch to explain.
  analysis::Explanation explanation;
  analysis::Budget budget;
  std::optional<analysis::HitchSurvey> survey;  // If no frame was chosen.
  bool shows_groups = true;

  // Not of a zone that was chosen by its place.
  std::optional<std::int64_t> index() const;
};

class WhyRequest {
 public:
  WhyRequest(const Arguments& arguments, const WhyChoice& choice);

  // Whether an option asks for frames or zones, and so not for loops.
  bool is_asked_for() const { return frames_.chooses_source() || frames_.budget_ns() || track_; }
  // What a trigger names is explained in place of the worst.
  void investigate(store::Reader& reader, WhyFindings& findings,
                   const Trigger* trigger = nullptr) const;

 private:
  analysis::SeriesFrame choose_zone(store::Reader& reader, analysis::Explainer& explainer,
                                    WhyFindings& findings) const;
  analysis::SeriesFrame choose_frame(store::Reader& reader, WhyFindings& findings) const;

  FramesRequest frames_;
  WhyChoice choice_;
  std::optional<std::int64_t> track_;
  std::optional<std::int64_t> depth_;
};

}  // namespace tickline::reports

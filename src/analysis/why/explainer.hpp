#pragma once

#include "analysis/why/baseline.hpp"
#include "analysis/why/growth.hpp"
#include "analysis/why/typical_frames.hpp"

namespace tickline::analysis {

// A series whose frames can be explained.
struct Subject {
  Subject(store::Reader& reader, FrameSource source, std::optional<Nanos> budget_ns)
      : series(reader, std::move(source)), typical(series, series.budget(budget_ns)) {}

  FrameSeries series;
  TypicalFrames typical;
};

// Says why frames took longer than typical ones. It keeps what it has read for the next question.
class Explainer {
 public:
  explicit Explainer(store::Reader& reader) : evidence_(reader), profiles_(evidence_) {}

  Explanation explain(const Subject& subject, const SeriesFrame& frame);
  // A stretch of the thread that `window` names, against others that take `usual_ns`.
  Explanation explain(const SeriesFrame& window, const Baseline& baseline);
  // Without stacks, samples and surroundings, and with only the first cause.
  Explanation explain_briefly(const SeriesFrame& window, const Baseline& baseline);
  // Without its stack and samples. Against the frame's own baseline, it is the first of explain().
  std::optional<Cause> first_cause(const Subject& subject, const SeriesFrame& frame,
                                   const Baseline& baseline);

  // The zone at this depth and time, as a frame with no index, and the zones of its name near it.
  // Throws if there is none.
  std::pair<FrameSource, SeriesFrame> zone_at(TrackId track, std::uint32_t depth, Nanos time_ns);

  const store::Catalog& catalog() const { return evidence_.catalog; }
  // Grows with the time spent, but is the same in every run.
  std::int64_t work() const { return evidence_.events.work() + profiles_.work(); }

 private:
  enum class Depth { kFirstCause, kEverything };

  Explanation find_causes(const Subject& subject, const SeriesFrame& frame,
                          const Baseline& baseline, Depth depth);
  // The frames of a zone have a depth, and only what is inside them counts.
  void add_causes(Explanation& explanation, const Baseline& baseline, bool is_zone, Depth depth);
  std::optional<TrackId> thread_of(const FrameSource& source, const SeriesFrame& frame);
  void describe(const Comparison& comparison, Suspect& suspect, Depth depth);
  void move_to_its_pause(Cause& cause);

  Evidence evidence_;
  ProfileCache profiles_;
};

}  // namespace tickline::analysis

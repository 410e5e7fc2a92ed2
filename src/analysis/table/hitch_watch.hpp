#pragma once

#include <functional>
#include <optional>

#include "analysis/frames/series.hpp"

namespace tickline::analysis {

// A hitch that starts sooner than this after the end of the one before is part of the same trouble.
inline constexpr Nanos kSeparateHitchNs = 200'000'000;

struct LiveHitch {
  Frame frame;
  Budget budget;
  bool is_separate = true;
};

struct HitchTotals {
  std::int64_t frames = 0;
  store::ZoneStats all;
  store::ZoneStats separate;
};

// Finds the hitches of a frame set in one snapshot after another of a growing capture, each once.
// Without a budget it takes twice the median of the frames so far.
class HitchWatch {
 public:
  HitchWatch(FrameSetId set, std::optional<Nanos> budget_ns, TimeRange range)
      : set_(set), asked_ns_(budget_ns), range_(range) {}

  // Visits the new ones in time order. Until the last call, frames wait for one more call, by which
  // the zones that were still open have mostly ended.
  void advance(store::Reader& reader, bool is_last,
               const std::function<void(const LiveHitch&)>& visit);

  FrameSetId set() const { return set_; }
  const HitchTotals& totals() const { return totals_; }
  // None until frames have been judged.
  std::optional<Budget> budget() const { return budget_; }

 private:
  Budget choose_budget(const store::Catalog& catalog) const;

  FrameSetId set_;
  std::optional<Nanos> asked_ns_;
  TimeRange range_;
  Durations durations_;
  std::optional<Budget> budget_;
  HitchTotals totals_;
  // On the main clock, because time 0 of a growing capture may still move.
  Nanos seen_until_ns_ = INT64_MIN;
  Nanos judged_until_ns_ = INT64_MIN;
  std::optional<Nanos> last_hitch_end_ns_;
};

}  // namespace tickline::analysis

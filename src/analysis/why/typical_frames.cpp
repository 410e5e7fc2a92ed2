#include "analysis/why/typical_frames.hpp"

#include <algorithm>

namespace tickline::analysis {
namespace {

constexpr std::int64_t kMaxCandidates = 1 << 20;
constexpr std::ptrdiff_t kNeighbours = 64;
constexpr std::size_t kFewestNeighbours = 8;
constexpr std::size_t kFramesCompared = 16;
// A frame stands out if it is this many median deviations above its neighbours' median.
constexpr Nanos kDeviations = 6;

// Choosing by it spreads a sample without falling into step with work that comes every nth frame,
// and makes neighbouring hitches choose alike.
std::uint64_t lot_of(const SeriesFrame& frame) {
  std::uint64_t bits = (static_cast<std::uint64_t>(frame.index) + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 31) * 0xbf58476d1ce4e5b9;
  return bits ^ bits >> 29;
}

Nanos distance_ns(const SeriesFrame& frame, Nanos from_ns) {
  return std::abs(frame.duration_ns - from_ns);
}

// From 0, it is the median of their durations.
Nanos median_distance_ns(const std::vector<SeriesFrame>& frames, Nanos from_ns) {
  if (frames.empty()) return 0;
  std::vector<Nanos> all_ns;
  all_ns.reserve(frames.size());
  for (const SeriesFrame& frame : frames) all_ns.push_back(distance_ns(frame, from_ns));
  const auto middle = all_ns.begin() + (std::ssize(all_ns) - 1) / 2;
  std::nth_element(all_ns.begin(), middle, all_ns.end());
  return *middle;
}

std::vector<SeriesFrame> few_of(std::vector<SeriesFrame> frames) {
  std::sort(frames.begin(), frames.end(),
            [](const SeriesFrame& a, const SeriesFrame& b) { return lot_of(a) < lot_of(b); });
  frames.resize(std::min(frames.size(), kFramesCompared));
  return frames;
}

}  // namespace

TypicalFrames::TypicalFrames(const FrameSeries& series, Budget budget)
    : median_ns_(series.median_ns()) {
  const std::uint64_t one_in = series.durations().count() / kMaxCandidates + 1;
  series.for_each([&](const SeriesFrame& frame) {
    if (one_in == 1 || lot_of(frame) % one_in == 0) frames_.push_back(frame);
  });
  const Nanos deviation_ns = median_distance_ns(frames_, median_ns_);
  for (std::uint32_t at = 0; at < frames_.size(); ++at) {
    all_.push_back(at);
    if (!budget.is_broken_by(frames_[at])) within_budget_.push_back(at);
    if (distance_ns(frames_[at], median_ns_) <= deviation_ns) near_median_.push_back(at);
  }
}

Baseline TypicalFrames::around(const SeriesFrame& frame) const {
  std::vector<SeriesFrame> ordinary = nearest(within_budget_, frame);
  const Nanos usual_ns = median_distance_ns(ordinary, 0);
  // Where most frames break the budget, those that keep it are the odd ones.
  const bool are_enough =
      ordinary.size() >= kFewestNeighbours && within_budget_.size() * 2 >= all_.size();
  if (!are_enough || !is_slower_than(usual_ns, frame)) {
    return {few_of(nearest(near_median_, frame)), median_ns_};
  }
  const Nanos deviation_ns = median_distance_ns(ordinary, usual_ns);
  std::erase_if(ordinary,
                [&](const SeriesFrame& one) { return distance_ns(one, usual_ns) > deviation_ns; });
  return {few_of(std::move(ordinary)), usual_ns};
}

// From both sides of the frame, without itself.
std::vector<SeriesFrame> TypicalFrames::nearest(const Positions& among,
                                                const SeriesFrame& frame) const {
  const auto later = std::partition_point(among.begin(), among.end(), [&](std::uint32_t at) {
    return frames_[at].start_ns < frame.start_ns;
  });
  const std::ptrdiff_t count = std::min(std::ssize(among), kNeighbours);
  const std::ptrdiff_t first =
      std::clamp<std::ptrdiff_t>(later - among.begin() - count / 2, 0, std::ssize(among) - count);
  std::vector<SeriesFrame> found;
  for (std::ptrdiff_t at = first; at < first + count; ++at) {
    const SeriesFrame& one = frames_[among[at]];
    if (one.start_ns != frame.start_ns || one.track != frame.track) found.push_back(one);
  }
  return found;
}

// By most of its excess, or by more than the noise among its neighbours.
bool TypicalFrames::is_slower_than(Nanos usual_ns, const SeriesFrame& frame) const {
  if (frame.duration_ns <= usual_ns) return false;
  if (frame.duration_ns - usual_ns >= (frame.duration_ns - median_ns_) / 2) return true;
  const std::vector<SeriesFrame> neighbours = nearest(all_, frame);
  const Nanos level_ns = median_distance_ns(neighbours, 0);
  return (frame.duration_ns - level_ns) / kDeviations > median_distance_ns(neighbours, level_ns);
}

}  // namespace tickline::analysis

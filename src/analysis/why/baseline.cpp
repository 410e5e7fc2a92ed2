#include "analysis/why/baseline.hpp"

namespace tickline::analysis {
namespace {

constexpr std::int64_t kMaxCandidates = 1 << 20;
constexpr std::ptrdiff_t kNeighbours = 64;
constexpr std::size_t kFramesCompared = 16;
constexpr std::size_t kMaxCachedEntries = 200'000;
constexpr std::int64_t kWorkOfAnEntry = 8;

// Choosing by it spreads a sample without falling into step with work that comes every nth frame,
// and makes neighbouring hitches choose alike.
std::uint64_t lot_of(const SeriesFrame& frame) {
  std::uint64_t bits = (static_cast<std::uint64_t>(frame.index) + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 31) * 0xbf58476d1ce4e5b9;
  return bits ^ bits >> 29;
}

}  // namespace

TypicalFrames::TypicalFrames(const FrameSeries& series) {
  const std::uint64_t one_in = series.durations().count() / kMaxCandidates + 1;
  const auto distance_ns = [&](const SeriesFrame& frame) {
    return std::abs(frame.duration_ns - series.median_ns());
  };
  std::vector<Nanos> distances_ns;
  series.for_each([&](const SeriesFrame& frame) {
    if (one_in > 1 && lot_of(frame) % one_in != 0) return;
    frames_.push_back(frame);
    distances_ns.push_back(distance_ns(frame));
  });
  if (frames_.empty()) return;
  const auto middle = distances_ns.begin() + (std::ssize(distances_ns) - 1) / 2;
  std::nth_element(distances_ns.begin(), middle, distances_ns.end());
  std::erase_if(frames_, [&](const SeriesFrame& frame) { return distance_ns(frame) > *middle; });
}

std::vector<SeriesFrame> TypicalFrames::around(const SeriesFrame& frame) const {
  const auto later = std::partition_point(frames_.begin(), frames_.end(), [&](const auto& one) {
    return one.start_ns < frame.start_ns;
  });
  const std::ptrdiff_t count = std::min(std::ssize(frames_), kNeighbours);
  const std::ptrdiff_t first = std::clamp<std::ptrdiff_t>(later - frames_.begin() - count / 2, 0,
                                                          std::ssize(frames_) - count);
  std::vector<SeriesFrame> chosen(frames_.begin() + first, frames_.begin() + first + count);
  std::erase_if(chosen, [&](const SeriesFrame& one) {
    return one.start_ns == frame.start_ns && one.track == frame.track;
  });
  std::sort(chosen.begin(), chosen.end(),
            [](const SeriesFrame& a, const SeriesFrame& b) { return lot_of(a) < lot_of(b); });
  chosen.resize(std::min(chosen.size(), kFramesCompared));
  return chosen;
}

const Profile& ProfileCache::operator[](const Place& window) {
  if (entries_ > kMaxCachedEntries) {
    profiles_.clear();
    entries_ = 0;
  }
  const std::tuple key(window.track, window.start_ns, window.duration_ns, window.depth);
  auto known = profiles_.find(key);
  if (known == profiles_.end()) {
    known = profiles_.emplace(key, Profile::of(evidence_, window)).first;
    entries_ += known->second.entries() + 1;
  }
  work_ += static_cast<std::int64_t>(known->second.entries() + 1) * kWorkOfAnEntry;
  return known->second;
}

Comparison Case::compare(ProfileCache& profiles) const {
  Comparison comparison{.late = profiles[late], .typical_frames = typical.size()};
  for (const Place& window : typical) comparison.typical.add(profiles[window]);
  return comparison;
}

Comparison Case::compare(ProfileCache& profiles, const std::vector<TrackId>& tracks) const {
  Comparison comparison{.typical_frames = typical.size()};
  for (const TrackId track : tracks) {
    comparison.late.add(profiles[{track, late.start_ns, late.duration_ns}]);
    for (const Place& window : typical) {
      comparison.typical.add(profiles[{track, window.start_ns, window.duration_ns}]);
    }
  }
  return comparison;
}

}  // namespace tickline::analysis

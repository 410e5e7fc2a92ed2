#include "analysis/why/baseline.hpp"

#include "analysis/why/moved_calls.hpp"

namespace tickline::analysis {
namespace {

constexpr std::size_t kMaxCachedEntries = 200'000;
constexpr std::int64_t kWorkOfAnEntry = 8;

}  // namespace

const FrameProfile& ProfileCache::operator[](const Place& window) {
  if (entries_ > kMaxCachedEntries) {
    profiles_.clear();
    entries_ = 0;
  }
  const std::tuple key(window.track, window.start_ns, window.duration_ns, window.depth);
  auto known = profiles_.find(key);
  if (known == profiles_.end()) {
    known = profiles_.emplace(key, FrameProfile::of(evidence_, window)).first;
    entries_ += known->second.entries() + 1;
  }
  work_ += static_cast<std::int64_t>(known->second.entries() + 1) * kWorkOfAnEntry;
  return known->second;
}

Comparison Case::compare(ProfileCache& profiles) const {
  Comparison comparison{.late = profiles[late], .typical_frames = typical.size()};
  for (const Place& window : typical) comparison.typical.add(profiles[window]);
  follow_moves(profiles.evidence(), comparison);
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
  follow_moves(profiles.evidence(), comparison);
  return comparison;
}

}  // namespace tickline::analysis

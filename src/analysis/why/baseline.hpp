#pragma once

#include <tuple>

#include "analysis/why/profile.hpp"

namespace tickline::analysis {

// Keeps the profiles of typical frames, which neighbouring hitches share.
class ProfileCache {
 public:
  explicit ProfileCache(Evidence& evidence) : evidence_(evidence) {}

  // Valid until the next call.
  const FrameProfile& operator[](const Place& window);
  const Evidence& evidence() const { return evidence_; }
  // In the unit of EventCache::work().
  std::int64_t work() const { return work_; }

 private:
  Evidence& evidence_;
  std::map<std::tuple<TrackId, Nanos, Nanos, std::optional<std::uint32_t>>, FrameProfile> profiles_;
  std::size_t entries_ = 0;
  std::int64_t work_ = 0;
};

// A late frame and the typical ones that it is held against.
struct Case {
  Place late;
  std::vector<Place> typical;

  Comparison compare(ProfileCache& profiles) const;
  // What other tracks did in the same windows of time, summed.
  Comparison compare(ProfileCache& profiles, const std::vector<TrackId>& tracks) const;
};

}  // namespace tickline::analysis

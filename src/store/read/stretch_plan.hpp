#pragma once

#include <map>
#include <vector>

#include "store/read/zones.hpp"

namespace tickline::store {

// A finished zone that no summary holds, because it ended after its stretch was closed.
struct LateZone {
  BlockId block = 0;
  SiteId site{};
  Nanos duration_ns = 0;
  Nanos self_ns = 0;
};

// Where the finished zones of a selection are to be found, each in one place.
struct StretchPlan {
  std::vector<StretchId> summaries;  // All their zones are selected.
  std::vector<BlockRef> blocks;      // Some of their zones are; the late ones do not count here.
  std::vector<LateZone> late_zones;
};

enum class SummaryKind { kSites, kTree };

StretchPlan plan_stretches(Reader& reader, const Selection& selection, SummaryKind kind);

// For summaries by site.
std::map<TrackId, StretchPlan> plan_stretches_by_track(Reader& reader, const Selection& selection);

}  // namespace tickline::store

#pragma once

#include <string>
#include <vector>

#include "store/read/zones.hpp"

namespace tickline::analysis {

enum class MemoryMoment { kEnd, kPeak };

struct MemoryQuery {
  // Its tracks choose blocks by the thread that allocated them, whichever frees them.
  store::Selection selection;
  std::string pattern;  // For the pools' full names.
  MemoryMoment live_at = MemoryMoment::kEnd;
};

struct Blocks {
  std::int64_t count = 0;
  std::int64_t size_bytes = 0;

  bool operator==(const Blocks&) const = default;
};

struct LiveSite {
  SiteId site{};
  Blocks blocks;

  bool operator==(const LiveSite&) const = default;
};

// Usage includes what was allocated before the range.
struct PoolUsage {
  PlotId pool{};
  std::int64_t start_bytes = 0;
  std::int64_t end_bytes = 0;
  std::int64_t peak_bytes = 0;
  Nanos peak_ns = 0;  // When it was first reached.
  Blocks allocated;
  Blocks freed;
  std::vector<LiveSite> live;  // The largest first.

  bool operator==(const PoolUsage&) const = default;
};

// The pools that held a block at some time of the range, the highest peak first.
std::vector<PoolUsage> memory_usage(store::Reader& reader, const MemoryQuery& query);

}  // namespace tickline::analysis

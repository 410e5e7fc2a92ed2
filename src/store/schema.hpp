#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "store/database.hpp"

namespace tickline::store {

inline constexpr std::int32_t kApplicationId = 0x544b4c4e;  // "TKLN"
inline constexpr std::int32_t kFormatVersion = 1;

// What a row of `blocks` holds, and so what its `owner_id` is.
enum class BlockKind : std::uint8_t {
  kZones = 1,       // A track.
  kSamples = 2,     // A plot.
  kSpans = 3,       // A track.
  kLinks = 4,       // The clock of their start.
  kAttributes = 5,  // The track of the zones, spans or messages that have them.
  // These repeat rows of tables, so that the timeline can summarise them like any other kind.
  kLongZones = 6,  // A track. They outlast their blocks.
  kFrames = 7,     // A frame set.
  kMessages = 8,   // A message path.

  kLockEvents = 9,     // A track.
  kThreadSlices = 10,  // A track.
  kStackSamples = 11,  // A track.
  kAllocations = 12,   // A plot of a pool.
  kPauses = 13,        // A process.
  kLoopEvents = 14,    // A loop.
};

using BlockId = std::int64_t;
using StretchId = std::int64_t;

// The stretch of the zone blocks that are still growing. It has no row and no summary.
inline constexpr StretchId kGrowingStretch = 0;

struct View {
  std::string_view name;
  std::string select;
};

// A capture holds a copy of these for other SQLite clients. Tickline never runs that copy.
std::vector<View> public_views();

void create_schema(Database& database);

// Throws unless the tables are exactly ours, so that no query runs a stranger's SQL.
void check_schema(Database& database);

}  // namespace tickline::store

#pragma once

#include <vector>

#include "store/timeline/query.hpp"

namespace tickline::analysis {

struct LaneInfo {
  store::Lane lane;
  ProcessId process{};
  std::uint32_t rows = 0;
  std::string name;
  std::string path;
};

// The lanes that hold anything, in the order to show them: by process, its frames, threads, spans,
// messages and plots. A thread's zones are followed by its states, locks and samples.
std::vector<LaneInfo> lanes(store::Reader& reader);

struct FrameOutline {
  std::int64_t count = 0;
  Nanos median_ns = 0;  // Of a long set, estimated from about 100,000 frames spread over it.
};

FrameOutline summarise_frames(store::Reader& reader, FrameSetId set);

// What to draw of a lane, in capture time.
struct LaneView {
  std::vector<store::Mark> marks;
  std::vector<store::PlotMark> samples;
};

// Gives buckets of one to two pixels.
int bucket_shift(TimeRange range, std::int64_t width_pixels);

LaneView view_lane(store::Reader& reader, store::Lane lane, TimeRange range, int shift);

}  // namespace tickline::analysis

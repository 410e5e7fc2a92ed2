#pragma once

#include <vector>

#include "store/reader.hpp"

namespace tickline::analysis {

struct FrameSetOverview {
  FrameSetId set{};
  std::int64_t count = 0;
  Nanos total_ns = 0;
  Nanos max_ns = 0;
};

// What a range of a capture holds.
struct Overview {
  store::CaptureInfo counts;
  std::vector<FrameSetOverview> frame_sets;
};

Overview overview(store::Reader& reader, TimeRange range);

}  // namespace tickline::analysis

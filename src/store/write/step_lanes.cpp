#include "store/write/step_lanes.hpp"

#include <algorithm>

namespace tickline::store {

bool StepLanes::Lane::take(Nanos start_ns, Nanos end_ns) {
  const auto keep_if_wider = [this](Nanos from_ns, Nanos to_ns) {
    if (to_ns - from_ns <= gap_to_ns - gap_from_ns) return;
    gap_from_ns = from_ns;
    gap_to_ns = to_ns;
  };
  if (start_ns >= last_ns) {
    keep_if_wider(last_ns, start_ns);
    last_ns = end_ns;
  } else if (end_ns <= first_ns) {
    // An earlier batch follows, and most likely fills this gap.
    gap_from_ns = end_ns;
    gap_to_ns = first_ns;
    first_ns = start_ns;
  } else if (start_ns >= gap_from_ns && end_ns <= gap_to_ns) {
    gap_from_ns = end_ns;
  } else {
    return false;
  }
  return true;
}

std::uint32_t StepLanes::place(Nanos start_ns, Nanos end_ns) {
  // An instant needs room too, or the step that starts with it would hide it.
  end_ns = std::max(end_ns, start_ns + 1);
  for (std::uint32_t lane = 0; lane < lanes_.size(); ++lane) {
    if (lanes_[lane].take(start_ns, end_ns)) return lane;
  }
  if (lanes_.size() == kMaxLanes - 1) return kMaxLanes - 1;
  lanes_.push_back({start_ns, end_ns, end_ns, end_ns});
  return lanes_.size() - 1;
}

}  // namespace tickline::store

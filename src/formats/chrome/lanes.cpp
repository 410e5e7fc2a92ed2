#include "formats/chrome/lanes.hpp"

#include "formats/chrome/event.hpp"

namespace tickline::formats::chrome {
namespace {

// Further lanes are used once, which needs no memory and loses nothing but height on the screen.
constexpr std::size_t kMaxReusableLanes = 1U << 20;

}  // namespace

std::uint32_t Lanes::take(TrackId track, Nanos start_ns, Nanos end_ns) {
  for (; !taken_.empty() && taken_.top().end_ns <= start_ns; taken_.pop()) {
    tracks_[taken_.top().track].free.push(taken_.top().lane);
  }
  TrackLanes& lanes = tracks_[track];
  std::uint32_t lane = 0;
  if (lanes.free.empty()) {
    lane = lanes.count++;
  } else {
    lane = lanes.free.top();
    lanes.free.pop();
    --reusable_count_;
  }
  if (end_ns != kNeverEnds && reusable_count_ < kMaxReusableLanes) {
    taken_.push({end_ns, track, lane});
    ++reusable_count_;
  }
  return lane;
}

}  // namespace tickline::formats::chrome

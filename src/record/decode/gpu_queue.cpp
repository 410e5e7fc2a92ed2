#include "record/decode/gpu_queue.hpp"

namespace tickline::record {
namespace {

constexpr Nanos kWaitNs = 250'000'000;
constexpr std::size_t kMaxWaiting = 1 << 18;
constexpr std::size_t kMaxLanes = 64;
constexpr std::size_t kMaxDepth = 1024;

}  // namespace

void GpuQueue::calibrate(const TlCalibrationRecord& record) {
  const bool is_sound =
      is_in_range(record.time_ns) && record.ns_per_tick > 0 && std::isfinite(record.ns_per_tick);
  if (!is_sound) return context_.skip(Problem::kBadTime);
  calibration_ = record;
}

void GpuQueue::add(const TlGpuZoneRecord& record, Nanos reported_ns) {
  if (!calibration_) return context_.skip(Problem::kUncalibrated);
  if (record.end_ticks < record.start_ticks) return context_.skip(Problem::kBadTime);
  const auto to_ns = [&](std::uint64_t ticks) {
    const auto since_ticks = static_cast<std::int64_t>(ticks - calibration_->ticks);
    return calibration_->time_ns +
           round_to_ns(static_cast<double>(since_ticks) * calibration_->ns_per_tick);
  };
  const Nanos start_ns = to_ns(record.start_ticks);
  const Nanos end_ns = to_ns(record.end_ticks);
  if (!is_in_range(start_ns) || !is_in_range(end_ns) || end_ns < start_ns)
    return context_.skip(Problem::kBadTime);
  waiting_.push_back({record.start_ticks, record.end_ticks, start_ns, end_ns - start_ns,
                      reported_ns, context_.definitions.site(record.site).value_or(kUnknownSite)});
  if (waiting_.size() == kMaxWaiting) advance(INT64_MAX);
}

void GpuQueue::advance(Nanos now_ns) {
  if (now_ns < next_advance_ns_ || waiting_.empty()) return;
  if (now_ns != INT64_MAX) next_advance_ns_ = now_ns + kWaitNs / 4;
  std::stable_sort(waiting_.begin(), waiting_.end(), [](const Reported& a, const Reported& b) {
    return std::tie(a.start_ticks, b.end_ticks) < std::tie(b.start_ticks, a.end_ticks);
  });
  auto zone = waiting_.begin();
  for (; zone != waiting_.end() && zone->reported_ns <= now_ns - kWaitNs; ++zone) place(*zone);
  waiting_.erase(waiting_.begin(), zone);
  for (Lane& lane : lanes_)
    end_zones(lane, waiting_.empty() ? UINT64_MAX : waiting_.front().start_ticks);
}

void GpuQueue::finish() {
  advance(INT64_MAX);
  for (const Lane& lane : lanes_) context_.sink.close_track(lane.track, lane.last_ns);
}

void GpuQueue::place(const Reported& zone) {
  auto lane = std::find_if(lanes_.begin(), lanes_.end(), [&](Lane& used) {
    end_zones(used, zone.start_ticks);
    return used.last_ticks <= zone.start_ticks && used.open.size() < kMaxDepth &&
           (used.open.empty() || zone.end_ticks <= used.open.back().end_ticks);
  });
  if (lane == lanes_.end()) {
    if (lanes_.size() == kMaxLanes) return context_.skip(Problem::kTooManyLanes);
    Track track{.process = context_.process,
                .kind = TrackKind::kGpu,
                .name = name_,
                .sort_index = std::ssize(lanes_)};
    if (!lanes_.empty()) track.parent = lanes_.front().track;
    lane = lanes_.insert(lane, {context_.sink.add_track(track)});
  }
  step(*lane, ZoneEvent::begin(zone.start_ns, zone.site));
  lane->last_ticks = zone.start_ticks;
  // A new calibration may move a zone a little against its neighbour, but not change its length.
  lane->open.emplace_back(zone).start_ns = lane->last_ns;
}

void GpuQueue::end_zones(Lane& lane, std::uint64_t ticks) {
  for (; !lane.open.empty() && lane.open.back().end_ticks <= ticks; lane.open.pop_back()) {
    const Reported& zone = lane.open.back();
    step(lane, ZoneEvent::end(std::min(saturating_add(zone.start_ns, zone.duration_ns), kMaxTime)));
    lane.last_ticks = zone.end_ticks;
  }
}

void GpuQueue::step(Lane& lane, ZoneEvent event) {
  lane.last_ns = event.time_ns = std::max(event.time_ns, lane.last_ns);
  context_.sink.add_zone_events(lane.track, {&event, 1});
}

}  // namespace tickline::record

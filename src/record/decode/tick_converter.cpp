#include "record/decode/tick_converter.hpp"

#include <algorithm>

namespace tickline::record {
namespace {

constexpr std::size_t kMaxReadings = 8192;
// The counters of two cores may differ a little.
constexpr std::uint64_t kSkewTicks = 1 << 24;

}  // namespace

void TickConverter::add_reading(std::uint64_t ticks, Nanos time_ns) {
  if (!readings_.empty()) {
    const Reading& last = readings_.back();
    if (ticks + kSkewTicks < last.ticks) {
      readings_.clear();  // The counter started again, as it may after the machine slept.
    } else if (ticks <= last.ticks || time_ns < last.time_ns) {
      return;
    }
  }
  if (readings_.size() == kMaxReadings) {
    // Only the starts of long gaps still need old readings, so every other one can go.
    for (std::size_t index = 0; index < kMaxReadings / 4; ++index) {
      readings_[index] = readings_[2 * index];
    }
    readings_.erase(readings_.begin() + kMaxReadings / 4, readings_.begin() + kMaxReadings / 2);
  }
  readings_.push_back({ticks, time_ns});
}

std::int64_t TickConverter::ticks_per_second() const {
  if (readings_.empty() || readings_.back().time_ns == readings_.front().time_ns) return 0;
  const __uint128_t ticks = readings_.back().ticks - readings_.front().ticks;
  const __uint128_t rate =
      ticks * 1'000'000'000 / (readings_.back().time_ns - readings_.front().time_ns);
  return static_cast<std::int64_t>(std::min<__uint128_t>(rate, INT64_MAX));
}

std::optional<TickConverter::Line> TickConverter::line_at(std::uint64_t ticks) const {
  if (readings_.size() < 2) return std::nullopt;
  const auto after = std::upper_bound(
      readings_.begin(), readings_.end(), ticks,
      [](std::uint64_t value, const Reading& reading) { return value < reading.ticks; });
  if (after == readings_.begin()) return std::nullopt;
  const Reading& before = after[-1];
  const bool is_past_the_last = after == readings_.end();
  const std::uint64_t length_ticks = is_past_the_last ? kSkewTicks : after->ticks - before.ticks;
  const std::uint64_t offset_ticks = ticks - before.ticks;
  if (offset_ticks >= length_ticks) return std::nullopt;

  const Reading& from = is_past_the_last ? readings_.front() : before;
  const Reading& to = is_past_the_last ? before : *after;
  const auto rise_ns = static_cast<__uint128_t>(to.time_ns - from.time_ns);
  const std::uint64_t run_ticks = to.ticks - from.ticks;
  // Only false readings make a tick last a second, and what follows from them would overflow.
  if (rise_ns >> 30 >= run_ticks) return std::nullopt;
  const auto slope = static_cast<std::uint64_t>((rise_ns << 32) / run_ticks);
  const std::uint64_t most_ticks = UINT64_MAX / std::max<std::uint64_t>(slope, 1);
  const std::uint64_t skipped_ticks = offset_ticks - offset_ticks % most_ticks;
  return Line{before.ticks + skipped_ticks, std::min(length_ticks - skipped_ticks, most_ticks),
              before.time_ns + static_cast<Nanos>(rise_ns * skipped_ticks / run_ticks), slope};
}

std::optional<Nanos> TickConverter::to_ns(std::uint64_t ticks) const {
  const std::optional<Line> line = line_at(ticks);
  return line ? std::optional(line->to_ns(ticks)) : std::nullopt;
}

}  // namespace tickline::record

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

std::optional<TickConverter::Line> TickConverter::line_at(std::uint64_t ticks) const {
  if (readings_.size() < 2) return std::nullopt;
  const auto line_from = [](const Reading& start, std::uint64_t length_ticks, const Reading& from,
                            const Reading& to) {
    const auto rise = static_cast<__uint128_t>(to.time_ns - from.time_ns) << 32;
    return Line{start.ticks, length_ticks, start.time_ns,
                static_cast<std::uint64_t>(rise / (to.ticks - from.ticks))};
  };
  const auto after = std::upper_bound(
      readings_.begin(), readings_.end(), ticks,
      [](std::uint64_t value, const Reading& reading) { return value < reading.ticks; });
  if (after == readings_.begin()) return std::nullopt;
  const Reading& before = after[-1];
  const Line line = after == readings_.end()
                        ? line_from(before, kSkewTicks, readings_.front(), before)
                        : line_from(before, after->ticks - before.ticks, before, *after);
  return line.covers(ticks) ? std::optional(line) : std::nullopt;
}

std::optional<Nanos> TickConverter::to_ns(std::uint64_t ticks) const {
  const std::optional<Line> line = line_at(ticks);
  return line ? std::optional(line->to_ns(ticks)) : std::nullopt;
}

}  // namespace tickline::record

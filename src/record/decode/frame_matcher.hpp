#pragma once

#include <map>
#include <optional>

#include "model/events.hpp"

namespace tickline::record {

// Pairs the starts and ends of one set's frames by ordinal. They may come from different threads,
// and so in any order, and either may be lost.
class FrameMatcher {
 public:
  explicit FrameMatcher(FrameSetId set) : set_(set) {}

  // Each returns the frame that it completes. A frame may come out with a negative duration.
  std::optional<Frame> start(std::int64_t ordinal, Nanos time_ns) {
    const std::optional<Mark> end = match(ordinal, {time_ns}, starts_, ends_);
    if (!end) return std::nullopt;
    return Frame{set_, ordinal, time_ns, end->time_ns - time_ns, end->track};
  }

  std::optional<Frame> end(std::int64_t ordinal, Nanos time_ns, TrackId track) {
    const std::optional<Mark> start = match(ordinal, {time_ns, track}, ends_, starts_);
    if (!start) return std::nullopt;
    return Frame{set_, ordinal, start->time_ns, time_ns - start->time_ns, track};
  }

 private:
  struct Mark {
    Nanos time_ns;
    TrackId track;
  };
  using Marks = std::map<std::int64_t, Mark>;

  // Several times the marks of one chunk, by which one thread's can be ahead of another's.
  static constexpr std::size_t kMaxWaiting = 1 << 17;

  static std::optional<Mark> match(std::int64_t ordinal, Mark mark, Marks& own, Marks& other) {
    if (const auto partner = other.extract(ordinal)) return partner.mapped();
    own.emplace(ordinal, mark);
    if (own.size() > kMaxWaiting) own.erase(own.begin());
    return std::nullopt;
  }

  FrameSetId set_;
  Marks starts_;
  Marks ends_;
};

}  // namespace tickline::record

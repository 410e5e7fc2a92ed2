#pragma once

#include "record/decode/zone_stream.hpp"

namespace tickline::record {

inline constexpr std::uint32_t kClassMask = (1U << kTlClassBits) - 1;

// What a word or a record asks of the stack that its thread is running.
struct StackChange {
  enum class Kind : std::uint8_t { kBegin, kEnd, kResync, kLabel, kSublabel, kCallStack };

  Kind kind = Kind::kResync;
  Nanos time_ns = 0;
  std::uint32_t value = 0;  // A begin's site, an end's level, or the depth after a resync.
  std::uint32_t lowest_depth = 0;
  TextId label = kNoText;
  Nanos min_ns = 0;
  std::string text;

  static StackChange resync(Nanos time_ns, std::uint32_t lowest_depth, std::uint32_t depth) {
    return {Kind::kResync, time_ns, depth, lowest_depth};
  }
};

// The zones of a thread or a fiber. Whatever it is asked, its track stays balanced and in time
// order.
class ZoneStack {
 public:
  // Steps gather here on their way to the sink. Stacks may share it if each flushes after its turn.
  using Steps = std::array<ZoneEvent, 512>;

  ZoneStack(ProcessContext& context, Series& series, TrackId track, Steps& steps)
      : context_(context), track_(track), steps_(steps), zones_(context, series, track) {}

  // The loop that nearly every word goes through. It stops at the first that needs more thought,
  // and returns how many it took.
  std::size_t decode_plain_zones(std::span<const std::uint64_t> words, TickConverter::Line line,
                                 std::uint64_t base_ticks);
  // Returns false on damage.
  bool apply(const StackChange& change);
  // The deeper zones were last seen at the last step.
  void cut_to(std::uint32_t depth);
  void flush();
  // Zones that are still open are cut at this time, or at the last step if that is later.
  void close(Nanos time_ns);

  std::uint32_t depth() const { return depth_; }
  // -kMaxTime before the first.
  Nanos last_step_ns() const { return last_step_ns_; }

 private:
  bool begin_zone(const StackChange& change);
  bool end_zone(std::uint32_t level, Nanos time_ns);
  bool resync(std::uint32_t lowest_depth, std::uint32_t depth, Nanos time_ns);
  void annotate(const StackChange& change);
  void add_step(ZoneEvent step);
  // An end or a cut.
  void pop_zone(ZoneEvent step);
  ZoneEvent in_order(ZoneEvent step);

  ProcessContext& context_;
  TrackId track_;
  Steps& steps_;
  std::size_t step_count_ = 0;
  ZoneStream zones_;
  std::uint32_t depth_ = 0;
  Nanos last_step_ns_ = -kMaxTime;
};

}  // namespace tickline::record

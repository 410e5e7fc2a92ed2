#include "record/decode/zone_stack.hpp"

#include <utility>

namespace tickline::record {

std::size_t ZoneStack::decode_plain_zones(std::span<const std::uint64_t> words,
                                          TickConverter::Line line, std::uint64_t base_ticks) {
  const std::span<const SiteId> sites = context_.definitions.known_sites();
  const std::size_t most = std::min(words.size(), steps_.size() - step_count_);
  ZoneEvent* const steps = steps_.data() + step_count_;
  std::uint32_t depth = depth_;
  const std::uint32_t watched_level = zones_.watched_level();
  Nanos time_ns = last_step_ns_;

  std::size_t count = 0;
  for (; count < most; ++count) {
    const auto header = static_cast<std::uint32_t>(words[count]);
    const std::uint64_t ticks = base_ticks + (words[count] >> 32);
    // Begins and ends alternate at random, so nothing here branches on which it is.
    const std::uint32_t begins = (header & kClassMask) == kTlClassBegin;
    const std::uint32_t id = header >> kTlClassBits & -begins;
    if (id >= sites.size() || !line.covers(ticks)) break;
    const std::uint32_t ends =
        (header == (depth << kTlClassBits | kTlClassEnd)) & (depth != watched_level);
    const SiteId site{raw(sites[id]) | (raw(ZoneEvent::kEnd) & -ends)};
    if (site == kUnknownSite) break;
    time_ns = std::max(time_ns, line.to_ns(ticks));
    steps[count] = {time_ns, site, kNoText};
    depth += 2 * begins - 1;
  }
  step_count_ += count;
  depth_ = depth;
  last_step_ns_ = time_ns;
  return count;
}

bool ZoneStack::apply(const StackChange& change) {
  switch (change.kind) {
    case StackChange::Kind::kBegin:
      return begin_zone(change);
    case StackChange::Kind::kEnd:
      return end_zone(change.value, change.time_ns);
    case StackChange::Kind::kResync:
      return resync(change.lowest_depth, change.value, change.time_ns);
    default:
      annotate(change);
      return true;
  }
}

void ZoneStack::close(Nanos time_ns) {
  zones_.release();
  context_.sink.close_track(track_, std::max(time_ns, last_step_ns_));
}

bool ZoneStack::begin_zone(const StackChange& change) {
  const std::uint32_t site = change.value;
  const std::optional<SiteId> site_id = context_.definitions.site(site);
  if (!site_id) return false;
  const ZoneEvent step = ZoneEvent::begin(change.time_ns, *site_id, change.label);
  ++depth_;
  // The store leaves out what is too deep, and says so. Watching it would take memory without end.
  if (depth_ <= kMaxZoneDepth && (change.min_ns > 0 || context_.definitions.is_watched(site))) {
    flush();
    zones_.begin_watched(in_order(step), depth_, site,
                         std::max(change.min_ns, context_.definitions.least_duration_ns(site)));
  } else {
    add_step(step);
  }
  return true;
}

bool ZoneStack::end_zone(std::uint32_t level, Nanos time_ns) {
  // A level has only 30 bits, which a program that never ends its zones can outgrow.
  const std::uint32_t jumped_over = (depth_ - level) << kTlClassBits >> kTlClassBits;
  if (jumped_over >= depth_) return false;
  cut_to(depth_ - jumped_over);
  pop_zone(ZoneEvent::end(time_ns));
  return true;
}

bool ZoneStack::resync(std::uint32_t lowest_depth, std::uint32_t depth, Nanos time_ns) {
  const std::uint32_t stand_ins = depth - std::min(lowest_depth, depth_);
  if (lowest_depth > depth || stand_ins > kMaxZoneDepth || stand_ins > *context_.stand_ins_left)
    return false;
  *context_.stand_ins_left -= stand_ins;
  cut_to(lowest_depth);
  for (; depth_ < depth; ++depth_) add_step(ZoneEvent::begin(time_ns, kUnknownSite));
  return true;
}

void ZoneStack::annotate(const StackChange& change) {
  using enum StackChange::Kind;
  if (depth_ == 0) return context_.skip(Problem::kNoZone);
  if (depth_ > kMaxZoneDepth) return;
  flush();
  if (change.kind == kLabel) zones_.set_label(depth_, change.text);
  if (change.kind == kSublabel) zones_.add_sublabel(depth_, change.text);
  if (change.kind == kCallStack) zones_.add_attribute(depth_, "stack", change.text);
}

void ZoneStack::cut_to(std::uint32_t depth) {
  while (depth_ > depth) pop_zone(ZoneEvent::cut(last_step_ns_));
}

void ZoneStack::pop_zone(ZoneEvent step) {
  if (depth_-- != zones_.watched_level()) return add_step(step);
  flush();
  zones_.end_watched(in_order(step));
}

ZoneEvent ZoneStack::in_order(ZoneEvent step) {
  last_step_ns_ = step.time_ns = std::max(step.time_ns, last_step_ns_);
  return step;
}

void ZoneStack::add_step(ZoneEvent step) {
  if (step_count_ == steps_.size()) flush();
  steps_[step_count_++] = in_order(step);
}

void ZoneStack::flush() {
  const std::size_t count = std::exchange(step_count_, 0);
  if (count != 0) zones_.add_steps(std::span(steps_).first(count));
}

}  // namespace tickline::record

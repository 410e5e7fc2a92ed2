#include "formats/chrome/zone_stack.hpp"

#include <algorithm>

namespace tickline::formats::chrome {
namespace {

constexpr std::size_t kBatchSteps = 512;

}  // namespace

void ZoneStack::make_way_for(const Event& zone) {
  while (!open_.empty() && open_.back().end_ns <= zone.time_ns) {
    // An empty B and E stay inside a zone that ends at that time, if the file has them there.
    const bool holds_it = open_.back().end_ns == zone.time_ns && zone.end_position != 0 &&
                          zone.position < open_.back().end_position;
    if (holds_it) return;
    end_innermost();
  }
}

void ZoneStack::begin(const Event& zone, SiteId site, TextId label, std::span<const Attribute> args,
                      std::uint64_t serial) {
  const Nanos end_ns = open_.empty() ? zone.end_ns : std::min(zone.end_ns, open_.back().end_ns);
  open_.push_back(
      {end_ns, zone.end_position, serial, zone.end_ns != kNeverEnds && !zone.flags.is_cut});
  steps_.push_back(ZoneEvent::begin(zone.time_ns, site, label));
  if (!args.empty() || steps_.size() >= kBatchSteps) send_steps();
  if (!args.empty()) sink_->add_zone_attributes(track_, args);
}

void ZoneStack::advance_to(Nanos time_ns) {
  while (!open_.empty() && open_.back().end_ns < time_ns) end_innermost();
}

void ZoneStack::flush() {
  send_steps();
  steps_.shrink_to_fit();
  if (open_.size() < open_.capacity() / 4) open_.shrink_to_fit();
}

void ZoneStack::close(Nanos time_ns) {
  advance_to(kNeverEnds);
  open_.clear();
  flush();
  sink_->close_track(track_, time_ns);
}

void ZoneStack::end_innermost() {
  const OpenZone& zone = open_.back();
  steps_.push_back(zone.finishes ? ZoneEvent::end(zone.end_ns) : ZoneEvent::cut(zone.end_ns));
  open_.pop_back();
}

void ZoneStack::send_steps() {
  if (!steps_.empty()) sink_->add_zone_events(track_, steps_);
  steps_.clear();
}

}  // namespace tickline::formats::chrome

#include "record/flight/zone_replay.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace tickline::record {

void ZoneReplay::read_open_zones(PageReader& page) {
  for (std::uint64_t count = page.number(); count > 0; --count) {
    EarlyZone zone{page.plain<Nanos>(), page.plain<SiteId>(), page.text()};
    page.attributes(zone.attributes);
    if (phase_ == Phase::kUnseen && zone.start_ns <= window_.to_ns)
      early_.push_back(std::move(zone));
  }
  phase_ = std::max(phase_, Phase::kBefore);
}

void ZoneReplay::read_zones(PageReader& page, std::vector<ZoneEvent>& steps) {
  steps.clear();
  std::uint64_t count = page.number();
  for (auto time_ns = page.plain<Nanos>(); count > 0; --count) {
    time_ns += static_cast<Nanos>(page.number());
    const std::uint64_t code = page.number();
    const bool is_begin = code >= kFirstBegin;
    const SiteId site{static_cast<std::uint32_t>((code - kFirstBegin) / 2)};
    const std::string_view label = is_begin && code % 2 != 0 ? page.text() : "";
    if (phase_ == Phase::kAfter) continue;
    if (time_ns < window_.from_ns) {
      if (is_begin) early_.push_back({time_ns, site, label});
      if (!is_begin && !early_.empty()) early_.pop_back();
    } else if (time_ns > window_.to_ns) {
      send(steps);
      steps.clear();
      cut_at(window_.to_ns);
    } else {
      if (phase_ != Phase::kInside) enter();
      if (is_begin) {
        ++depth_;
        steps.push_back(begin(time_ns, site, label));
      } else if (depth_ > 0) {
        const bool is_whole = --depth_ >= clipped_depth_ && code == kZoneEnd;
        clipped_depth_ = std::min(clipped_depth_, depth_);
        steps.push_back(is_whole ? ZoneEvent::end(time_ns) : ZoneEvent::cut(time_ns));
      }
    }
  }
  send(steps);
}

void ZoneReplay::add_attributes(std::span<const Attribute> attributes) {
  if (!early_.empty()) {
    std::vector<Attribute>& known = early_.back().attributes;
    known.insert(known.end(), attributes.begin(), attributes.end());
  } else if (depth_ > 0) {
    catalog_.part().add_zone_attributes(catalog_(track_), attributes);
  }
}

void ZoneReplay::set_label(std::string_view label) {
  if (!early_.empty()) {
    early_.back().label = label;
  } else if (depth_ > 0) {
    catalog_.part().set_zone_label(catalog_(track_), label);
  }
}

void ZoneReplay::close(Nanos time_ns) {
  if (time_ns < window_.from_ns) early_.clear();
  time_ns = std::min(time_ns, window_.to_ns);
  cut_at(time_ns);
  if (catalog_.is_in_part(track_)) catalog_.part().close_track(catalog_(track_), time_ns);
}

void ZoneReplay::enter() {
  phase_ = Phase::kInside;
  for (const EarlyZone& zone : std::exchange(early_, {})) {
    send(std::array{begin(std::max(zone.start_ns, window_.from_ns), zone.site, zone.label)});
    ++depth_;
    if (zone.start_ns < window_.from_ns) clipped_depth_ = depth_;
    if (!zone.attributes.empty()) add_attributes(zone.attributes);
  }
}

void ZoneReplay::cut_at(Nanos time_ns) {
  if (time_ns >= window_.from_ns) enter();
  send(std::vector(std::exchange(depth_, 0), ZoneEvent::cut(std::max(time_ns, last_ns_))));
  early_.clear();
  phase_ = Phase::kAfter;
}

ZoneEvent ZoneReplay::begin(Nanos time_ns, SiteId site, std::string_view label) {
  return ZoneEvent::begin(time_ns, catalog_(site),
                          label.empty() ? kNoText : catalog_.part().add_text(label));
}

void ZoneReplay::send(std::span<const ZoneEvent> steps) {
  if (steps.empty()) return;
  last_ns_ = steps.back().time_ns;
  catalog_.part().add_zone_events(catalog_(track_), steps);
}

}  // namespace tickline::record

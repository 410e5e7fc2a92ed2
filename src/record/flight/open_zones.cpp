#include "record/flight/open_zones.hpp"

namespace tickline::record {
namespace {

constexpr std::size_t kMaxAttributeBytes = 8 << 10;

}  // namespace

void OpenZones::set_label(std::string_view label) {
  if (zones_.empty()) return;
  labels_.cut_to(zones_.back().label_at);
  labels_.append(label);
}

void OpenZones::add_attributes(std::span<const Attribute> attributes) {
  if (!zones_.empty() &&
      attributes_.size_bytes() - zones_.back().attributes_at < kMaxAttributeBytes)
    attributes_.attributes(attributes);
}

void OpenZones::write(TrackId track, PageWriter& page) const {
  page.plain(LogEntry::kOpenZones, track).number(zones_.size());
  const Zone past_last{0, kUnknownSite, labels_.size_bytes(), attributes_.size_bytes()};
  for (std::size_t at = 0; at < zones_.size(); ++at) {
    const Zone& zone = zones_[at];
    const Zone& next = at + 1 < zones_.size() ? zones_[at + 1] : past_last;
    page.plain(zone.start_ns, zone.site)
        .text(labels_.bytes().substr(zone.label_at, next.label_at - zone.label_at))
        .append(
            attributes_.bytes().substr(zone.attributes_at, next.attributes_at - zone.attributes_at))
        .end_attributes();
  }
}

}  // namespace tickline::record

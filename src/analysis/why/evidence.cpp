#include "analysis/why/evidence.hpp"

#include "store/read/events.hpp"

namespace tickline::analysis {
namespace {

constexpr std::size_t kZonesSearchedForAStack = 16;

std::string stack_of(store::Reader& reader, TrackId track, std::int64_t index, Nanos start_ns) {
  for (const store::OwnedAttribute& attribute :
       store::attributes_of(reader, track, store::AttributeOwner::kZone, index, start_ns)) {
    const auto* text = std::get_if<std::string>(&attribute.value);
    if (attribute.key == "stack" && text != nullptr) return *text;
  }
  return {};
}

}  // namespace

std::vector<TrackId> Evidence::neighbours(TrackId track, TrackKind kind) const {
  std::vector<TrackId> found;
  for (std::uint32_t id = 0; id < catalog.tracks.size(); ++id) {
    const Track& other = catalog.tracks[id];
    if (other.process == catalog[track].process && other.kind == kind && TrackId{id} != track) {
      found.push_back(TrackId{id});
    }
  }
  return found;
}

CallPath Evidence::call_path_at(const Place& place, std::string* stack) {
  // A stretch may begin a moment before the zone that it belongs to.
  const Nanos time_ns =
      place.depth ? place.start_ns : saturating_add(place.start_ns, place.duration_ns / 2);
  CallPath path;
  std::vector<std::pair<std::int64_t, Nanos>> begins;
  events.for_each_zone(place.track, {time_ns, saturating_add(time_ns, 1)},
                       [&](const store::Zone& zone, std::int64_t index) {
                         if (zone.duration_ns == 0 || zone.depth != path.size()) return;
                         if (place.depth && zone.depth > *place.depth) return;
                         path.push_back({zone.site, std::string(reader.text(zone.label))});
                         begins.emplace_back(index, zone.start_ns);
                       });
  if (stack == nullptr) return path;
  for (std::size_t up = 0; up < std::min(begins.size(), kZonesSearchedForAStack); ++up) {
    const auto [index, start_ns] = begins[begins.size() - 1 - up];
    *stack = stack_of(reader, place.track, index, start_ns);
    if (!stack->empty()) break;
  }
  return path;
}

}  // namespace tickline::analysis

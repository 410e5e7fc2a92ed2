#include "analysis/search/search.hpp"

#include "analysis/search/attribute_search.hpp"
#include "analysis/search/places.hpp"
#include "store/search/candidates.hpp"

namespace tickline::analysis {
namespace {

using store::BlockKind;
using store::BlockRef;

class Search {
 public:
  Search(store::Reader& reader, const SearchQuery& query)
      : reader_(reader), query_(query), matcher_(reader, query), hits_(query.limit) {}

  SearchResult run() {
    if (query_.wants(HitKind::kMessage) && !query_.limits_duration()) search_messages();
    if (by_name_ || by_label_) search_zones();
    if (query_.wants(HitKind::kSpan)) search_spans();
    if (query_.wants(HitKind::kAttribute)) search_attributes(reader_, query_, matcher_, hits_);
    return hits_.take();
  }

 private:
  // scan(blocks) offers their hits, and returns how many there were. A block whose hits the index
  // has counted is read only if one of them may be among the earliest.
  template <typename Scan>
  void search_blocks(BlockKind kind, const store::TermFilter& filter, Scan scan) {
    std::vector<BlockRef> uncounted;
    for (const auto& candidate : store::find_candidates(reader_, kind, query_.selection, filter)) {
      if (!candidate.matches || query_.limits_duration()) {
        uncounted.push_back(candidate.block);
        continue;
      }
      hits_.count(*candidate.matches);
      if (hits_.has_room_at(candidate.first_ns)) scan({&candidate.block, 1});
    }
    hits_.count(scan(uncounted));
  }

  bool allows(Nanos time_ns, Nanos duration_ns) const {
    return query_.selection.range.contains(time_ns) && query_.allows_duration(duration_ns);
  }

  void search_zones() {
    const auto takes_site = [this](std::uint32_t site, bool is_labelled) {
      return by_name_ && matcher_.matches_site(site, is_labelled);
    };
    search_blocks(BlockKind::kZones, {takes_site, by_label_ ? &matcher_.texts() : nullptr},
                  [this](std::span<const BlockRef> blocks) {
                    std::int64_t found = 0;
                    store::for_each_zone_block(reader_, blocks,
                                               [&](TrackId track, const auto& block) {
                                                 found += scan_zones(track, block);
                                               });
                    return found;
                  });
  }

  std::int64_t scan_zones(TrackId track, const store::ZoneBlock& block) {
    std::int64_t found = 0;
    for (const store::Zone& zone : block.zones) {
      if (!allows(zone.start_ns, zone.duration_ns) || zone.site == kUnknownSite) continue;
      const bool is_labelled = zone.label != kNoText;
      const bool label_matches = is_labelled && by_label_ && matcher_.texts().has(zone.label);
      if (!label_matches && !(by_name_ && matcher_.matches_site(raw(zone.site), is_labelled))) {
        continue;
      }
      ++found;
      if (!hits_.has_room_at(zone.start_ns)) continue;
      const Site& site = reader_.catalog()[zone.site];
      hits_.offer({zone_place(track, block, zone), label_matches ? HitKind::kLabel : HitKind::kZone,
                   is_labelled ? std::string(reader_.text(zone.label)) : site.name, site.path});
    }
    return found;
  }

  void search_spans() {
    const auto takes_site = [this](std::uint32_t site, bool) {
      return matcher_.matches_site(site, false);
    };
    search_blocks(BlockKind::kSpans, {takes_site}, [this](std::span<const BlockRef> blocks) {
      std::int64_t found = 0;
      for (const BlockRef& block : blocks) found += scan_spans(block);
      return found;
    });
  }

  std::int64_t scan_spans(const BlockRef& block) {
    const store::Catalog& catalog = reader_.catalog();
    std::int64_t found = 0;
    for (const auto& row : store::decode_row_block(BlockKind::kSpans, reader_.read_block(block))) {
      const auto site = store::checked_id<SiteId>(row[store::span_column::kSite], catalog.sites);
      if (!matcher_.matches_site(raw(site), false)) continue;
      const HitPlace place = span_place(reader_, static_cast<TrackId>(block.owner), row);
      if (!allows(place.time_ns, place.duration_ns)) continue;
      ++found;
      if (!hits_.has_room_at(place.time_ns)) continue;
      hits_.offer({place, HitKind::kSpan, catalog[site].name, catalog[site].path});
    }
    return found;
  }

  // One pass over the table is several times quicker than going by the index of each track.
  void search_messages() {
    const store::Catalog& catalog = reader_.catalog();
    store::Rows rows =
        reader_.database().query("SELECT path, text, track_id, time_ns, id FROM stored_messages");
    while (rows.next()) {
      if (!matcher_.matches(rows.text(0), rows.text(1))) continue;
      const auto track = store::checked_id<TrackId>(rows.integer(2), catalog.tracks);
      const Nanos time_ns = reader_.to_capture_time(catalog.clock_of(track), rows.integer(3));
      if (!query_.selection.has(track) || !query_.selection.range.contains(time_ns)) continue;
      hits_.count(1);
      if (!hits_.has_room_at(time_ns)) continue;
      hits_.offer({{time_ns, track, HitPlace::Kind::kMessage, rows.integer(4)},
                   HitKind::kMessage,
                   std::string(rows.text(1)),
                   std::string(rows.text(0))});
    }
  }

  store::Reader& reader_;
  const SearchQuery& query_;
  const bool by_name_ = query_.wants(HitKind::kZone);
  const bool by_label_ = query_.wants(HitKind::kLabel);
  Matcher matcher_;
  HitList hits_;
};

}  // namespace

SearchResult search(store::Reader& reader, const SearchQuery& query) {
  return Search(reader, query).run();
}

}  // namespace tickline::analysis

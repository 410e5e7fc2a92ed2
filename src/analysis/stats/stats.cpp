#include "analysis/stats/stats.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <unordered_map>

#include "analysis/common/names.hpp"
#include "model/error.hpp"
#include "model/utf8.hpp"
#include "store/read/zone_summaries.hpp"

namespace tickline::analysis {
namespace {

// For each site, the site that stands for its row.
std::vector<SiteId> row_sites(const store::Catalog& catalog, StatsGrouping grouping) {
  if (grouping != StatsGrouping::kSite && grouping != StatsGrouping::kPath) {
    return namesakes(catalog);
  }
  using Key = std::tuple<std::string_view, std::string_view, std::string_view, std::string_view,
                         std::string_view, std::uint32_t>;
  std::map<Key, SiteId> first;
  std::vector<SiteId> rows;
  rows.reserve(catalog.sites.size());
  for (const Site& site : catalog.sites) {
    const Key key = grouping == StatsGrouping::kPath ? Key{site.path, "", "", "", "", 0}
                                                     : Key{site.path, site.name,     site.group,
                                                           site.file, site.function, site.line};
    rows.push_back(first.try_emplace(key, static_cast<SiteId>(rows.size())).first->second);
  }
  return rows;
}

class StatsBuilder {
 public:
  StatsBuilder(store::Reader& reader, const StatsQuery& query)
      : reader_(reader), query_(query), row_sites_(row_sites(reader.catalog(), query.grouping)) {}

  Stats build() && {
    if (query_.grouping == StatsGrouping::kLabel) {
      add_labels();
    } else if (query_.grouping == StatsGrouping::kThread) {
      store::stats_by_track(reader_, query_.selection,
                            [this](TrackId track, const auto& table) { add_sites(track, table); });
    } else {
      add_sites({}, store::stats_by_site(reader_, query_.selection));
    }
    return std::move(result_);
  }

 private:
  bool is_wanted(SiteId id, std::string_view label = {}) const {
    const Site& site = reader_.catalog()[id];
    return query_.groups.has(site.group) && query_.names.has(site.path, site.name, label);
  }

  // One row at a time, so that no second table of histograms is needed.
  void add_sites(TrackId track, const store::SiteTable& table) {
    std::vector<std::pair<SiteId, const store::ZoneStats*>> parts;
    for (const auto& [site, stats] : table.entries()) {
      result_.all_self_ns = saturating_add(result_.all_self_ns, stats.self_ns);
      if (is_wanted(site)) parts.emplace_back(row_sites_[raw(site)], &stats);
    }
    std::sort(parts.begin(), parts.end());
    for (auto part = parts.begin(); part != parts.end();) {
      const SiteId site = part->first;
      store::ZoneStats merged = *part->second;
      while (++part != parts.end() && part->first == site) merged.merge(*part->second);
      add_row(site, track, {}, merged);
    }
  }

  // Summaries know no labels, so this reads every block.
  void add_labels() {
    store::SiteTable unlabelled;
    // By text id and then site, so that the texts are read in order.
    std::unordered_map<std::uint64_t, store::ZoneStats> by_id;
    store::for_each_zone(reader_, query_.selection, [&](TrackId, const store::Zone& zone) {
      if (zone.state != store::ZoneState::kFinished) return;
      store::ZoneStats& stats =
          zone.label == kNoText
              ? unlabelled[zone.site]
              : by_id[std::uint64_t{raw(zone.label)} << 32 | raw(row_sites_[raw(zone.site)])];
      stats.add(zone.duration_ns, zone.self_ns);
      if (by_id.size() > query_.max_labels) {
        throw RequestError(
            fmt::format("there are more than {} labels; choose a shorter range, or run `tickline "
                        "stats --by label`",
                        query_.max_labels));
      }
    });
    add_sites({}, unlabelled);

    std::vector<std::uint64_t> keys;
    keys.reserve(by_id.size());
    for (const auto& [key, stats] : by_id) keys.push_back(key);
    std::sort(keys.begin(), keys.end());
    std::map<std::pair<SiteId, std::string>, store::ZoneStats> by_text;  // A text may have two ids.
    for (const std::uint64_t key : keys) {
      const auto entry = by_id.extract(key);
      const auto site = static_cast<SiteId>(key & UINT32_MAX);
      const std::string_view label = reader_.text(static_cast<TextId>(key >> 32));
      result_.all_self_ns = saturating_add(result_.all_self_ns, entry.mapped().self_ns);
      if (is_wanted(site, label)) by_text[{site, repair_utf8(label)}].merge(entry.mapped());
    }
    for (const auto& [key, stats] : by_text) add_row(key.first, {}, key.second, stats);
  }

  void add_row(SiteId site, TrackId track, const std::string& label, const store::ZoneStats& all) {
    result_.rows.push_back({static_cast<const store::Totals&>(all), site, track, label, all.min_ns,
                            all.max_ns, all.percentile_ns(500), all.percentile_ns(900),
                            all.percentile_ns(990), all.percentile_ns(999)});
  }

  store::Reader& reader_;
  const StatsQuery& query_;
  std::vector<SiteId> row_sites_;
  Stats result_;
};

}  // namespace

Stats zone_stats(store::Reader& reader, const StatsQuery& query) {
  return StatsBuilder(reader, query).build();
}

}  // namespace tickline::analysis

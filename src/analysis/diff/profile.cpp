#include "analysis/diff/profile.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/common/caveats.hpp"
#include "analysis/common/names.hpp"
#include "store/read/zone_summaries.hpp"

namespace tickline::analysis {
namespace {

constexpr std::int64_t kValuesForAMean = 8;

class RunParts {
 public:
  RunParts(TimeRange range, Nanos capture_duration_ns)
      : range_(range),
        from_ns_(std::clamp<Nanos>(range.from_ns, 0, kMaxTime)),
        duration_ns_(std::clamp(std::min(range.to_ns, capture_duration_ns), from_ns_, kMaxTime) -
                     from_ns_),
        part_ns_(duration_ns_ / static_cast<Nanos>(kRunParts) + 1) {}

  Nanos duration_ns() const { return duration_ns_; }
  TimeRange range_of(std::size_t part) const { return {edge_ns(part), edge_ns(part + 1)}; }
  std::size_t part_at(Nanos time_ns) const {
    return std::clamp<Nanos>(saturating_subtract(time_ns, from_ns_) / part_ns_, 0, kRunParts - 1);
  }

 private:
  Nanos edge_ns(std::size_t part) const {
    if (part == 0) return range_.from_ns;
    if (part == kRunParts) return range_.to_ns;
    return std::clamp(from_ns_ + part_ns_ * static_cast<Nanos>(part), range_.from_ns, range_.to_ns);
  }

  TimeRange range_;
  Nanos from_ns_;
  Nanos duration_ns_;
  Nanos part_ns_;
};

// How many values fall below the true percentile is binomial, whatever their distribution.
std::optional<Interval> likely_interval(const Distribution& all, std::int64_t parts_per_million) {
  const double share = static_cast<double>(parts_per_million) / 1e6;
  const auto count = static_cast<double>(all.count);
  const double spread = kDeviationsAt95 * std::sqrt(count * share * (1 - share));
  const double first = std::round(count * share - spread);
  const double last = std::round(count * share + spread) + 1;
  if (first < 1 || last > count) return std::nullopt;
  return Interval{all.at_rank(static_cast<std::int64_t>(first)).low,
                  all.at_rank(static_cast<std::int64_t>(last)).high};
}

// The mean of many values is close to normal. The cells' middles stand in for the values.
std::optional<Interval> likely_mean(const Distribution& all) {
  if (all.count < kValuesForAMean) return std::nullopt;
  double squares = 0;
  for (const ValueCell& cell : all.cells) {
    squares += static_cast<double>(cell.count) *
               std::pow(std::midpoint(cell.low, cell.high) - all.mean(), 2);
  }
  const auto count = static_cast<double>(all.count);
  const double spread = kDeviationsAt95 * std::sqrt(squares / (count - 1) / count);
  if (!std::isfinite(spread)) return std::nullopt;
  return Interval{all.mean() - spread, all.mean() + spread};
}

void set_part(SeriesProfile& series, std::size_t part, const Distribution& values) {
  if (values.count == 0) return;
  series.is_in_part[part] = true;
  series.mean.by_part[part] = values.mean();
  for (std::size_t i = 0; i < kComparedPercentiles.size(); ++i) {
    series.percentiles[i].by_part[part] =
        values.percentile(kComparedPercentiles[i].parts_per_million).middle();
  }
}

void set_whole(SeriesProfile& series, const Distribution& all) {
  series.count = all.count;
  series.sum = all.sum;
  series.min = all.min;
  series.max = all.max;
  if (all.count == 0) return;
  series.mean.value = {all.mean(), all.mean()};
  series.mean.likely = likely_mean(all);
  for (std::size_t i = 0; i < kComparedPercentiles.size(); ++i) {
    const std::int64_t parts_per_million = kComparedPercentiles[i].parts_per_million;
    series.percentiles[i].value = all.percentile(parts_per_million);
    series.percentiles[i].likely = likely_interval(all, parts_per_million);
  }
}

SeriesProfiles zone_profiles(store::Reader& reader, const ProfileQuery& query,
                             const RunParts& parts) {
  const store::Catalog& catalog = reader.catalog();
  const std::vector<SiteId> rows = namesakes(catalog);
  std::vector<bool> is_wanted;
  is_wanted.reserve(rows.size());
  for (const Site& site : catalog.sites) is_wanted.push_back(query.is_wanted(name_of(site)));

  SeriesProfiles zones;
  store::SiteTable whole;
  for (std::size_t part = 0; part < kRunParts; ++part) {
    const store::SiteTable by_site =
        store::stats_by_site(reader, {parts.range_of(part), query.selection.tracks});
    store::SiteTable by_row;
    for (const auto& [site, stats] : by_site.entries()) {
      if (is_wanted[raw(site)] && stats.count > 0) by_row[rows[raw(site)]].merge(stats);
    }
    for (const auto& [row, stats] : by_row.entries()) {
      set_part(zones[name_of(catalog[row])], part, Distribution::of(stats));
      whole[row].merge(stats);
    }
  }
  for (const auto& [row, stats] : whole.entries()) {
    SeriesProfile& zone = zones[name_of(catalog[row])];
    set_whole(zone, Distribution::of(stats));
    zone.self_ns = stats.self_ns;
  }
  return zones;
}

SeriesProfile series_profile(const RunParts& parts,
                             const std::function<void(const VisitValue&)>& for_each_value) {
  DistributionBuilder whole;
  std::array<DistributionBuilder, kRunParts> by_part;
  for_each_value([&](Nanos time_ns, double value) {
    whole.add(value);
    by_part[parts.part_at(time_ns)].add(value);
  });
  SeriesProfile series;
  for (std::size_t part = 0; part < kRunParts; ++part)
    set_part(series, part, by_part[part].build());
  set_whole(series, whole.build());
  return series;
}

}  // namespace

Profile profile_of(store::Reader& reader, const ProfileQuery& query) {
  const store::Catalog& catalog = reader.catalog();
  const RunParts parts(query.selection.range, catalog.info.duration_ns);
  Profile profile{.zones = zone_profiles(reader, query, parts),
                  .duration_ns = parts.duration_ns(),
                  .groups = catalog.groups,
                  .warnings = caveats(reader, query.selection)};

  SeriesReader values(reader, query.selection.range);
  for (const auto& named : frame_sets_by_name(catalog)) {
    const SeriesProfile frames = series_profile(parts, [&](const VisitValue& visit) {
      values.for_each_frame_duration(named.second, visit);
    });
    if (frames.count == 0) continue;
    if (named.second.front() == FrameSetId{0}) profile.first_frame_set = named.first;
    profile.frame_counts[named.first] = frames.count;
    if (query.is_wanted(named.first)) profile.frame_sets[named.first] = frames;
  }
  for (const auto& named : plots_by_name(catalog)) {
    if (!query.is_wanted(named.first)) continue;
    SeriesProfile counter = series_profile(
        parts, [&](const VisitValue& visit) { values.for_each_value(named.second, visit); });
    counter.unit = catalog[named.second.front()].unit;
    counter.kind = catalog[named.second.front()].kind;
    if (counter.count > 0) profile.counters[named.first] = counter;
  }
  return profile;
}

}  // namespace tickline::analysis

#include "analysis/check/zone_rows.hpp"

#include <algorithm>
#include <map>

#include "store/read/zone_summaries.hpp"

namespace tickline::analysis {
namespace {

// Rows times frames. With more, the zones are read once for each batch of rows.
constexpr std::size_t kTotalsAtOnce = std::size_t{1} << 22;

}  // namespace

ZoneRows::ZoneRows(store::Reader& reader, store::Selection selection,
                   const std::vector<SeriesName>& names)
    : reader_(reader), selection_(std::move(selection)), row_count_(names.size()) {
  std::map<SeriesName, std::size_t> by_name;
  for (std::size_t row = 0; row < names.size(); ++row) by_name[names[row]] = row;
  for (const Site& site : reader.catalog().sites) {
    const auto found = by_name.find(name_of(site));
    rows_.push_back(found == by_name.end() || rows_.size() == raw(kUnknownSite) ? kNoRow
                                                                                : found->second);
  }
}

std::vector<store::ZoneStats> ZoneRows::stats() const {
  std::vector<store::ZoneStats> by_row(row_count_);
  const store::SiteTable by_site = store::stats_by_site(reader_, selection_);
  for (const auto& [site, stats] : by_site.entries()) {
    if (rows_[raw(site)] != kNoRow) by_row[rows_[raw(site)]].merge(stats);
  }
  return by_row;
}

void ZoneRows::scan(const VisitRowValue& visit) const {
  store::for_each_zone(reader_, selection_, [&](TrackId, const store::Zone& zone) {
    const std::size_t row = rows_[raw(zone.site)];
    if (row == kNoRow || zone.state != store::ZoneState::kFinished) return;
    visit(row, static_cast<double>(zone.duration_ns));
  });
}

std::vector<Nanos> ZoneRows::longest_unfinished_ns() const {
  std::vector<Nanos> longest_ns(row_count_);
  if (reader_.info().unfinished_zones == 0) return longest_ns;
  store::for_each_zone(reader_, selection_, [&](TrackId, const store::Zone& zone) {
    const std::size_t row = rows_[raw(zone.site)];
    if (row == kNoRow || zone.state == store::ZoneState::kFinished) return;
    longest_ns[row] = std::max(longest_ns[row], zone.duration_ns);
  });
  return longest_ns;
}

void ZoneRows::by_frame(
    const FrameWindow& window,
    const std::function<void(std::size_t, std::span<const store::Totals>)>& visit) const {
  const std::size_t frames = window.frames.size();
  const store::Selection selection{window.range(),
                                   window.tracks(reader_.catalog(), selection_.tracks)};
  const std::size_t batch =
      std::max<std::size_t>(kTotalsAtOnce / std::max<std::size_t>(frames, 1), 1);
  for (std::size_t first = 0; first < row_count_; first += batch) {
    const std::size_t end = std::min(first + batch, row_count_);
    std::vector<store::Totals> totals((end - first) * frames);
    store::for_each_zone(reader_, selection, [&](TrackId, const store::Zone& zone) {
      const std::size_t row = rows_[raw(zone.site)];
      if (row < first || row >= end || zone.state != store::ZoneState::kFinished) return;
      const std::size_t started = window.started_by(zone.start_ns);
      if (started == 0 || zone.start_ns >= window.frames[started - 1].end_ns) return;
      totals[(row - first) * frames + started - 1].add(zone.duration_ns, zone.self_ns);
    });
    for (std::size_t row = first; row < end; ++row) {
      visit(row, std::span(totals).subspan((row - first) * frames, frames));
    }
  }
}

}  // namespace tickline::analysis

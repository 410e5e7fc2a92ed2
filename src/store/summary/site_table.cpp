#include "store/summary/site_table.hpp"

#include <array>

#include "store/codec/columns.hpp"

namespace tickline::store {
namespace {

enum Column : std::uint8_t {
  kSites,    // Per site: step of id, totals, minimum, maximum less minimum, number of cells.
  kBuckets,  // Per cell: step of bucket, starting from that of the minimum.
  kCounts,   // Per cell.
  kColumnCount,
};

}  // namespace

void SiteTable::add_entry(SiteId site) {
  if (raw(site) >= slots_.size()) slots_.resize(std::size_t{raw(site)} + 1, kNoSlot);
  slots_[raw(site)] = entries_.size();
  entries_.push_back({site, {}});
}

void SiteTable::clear() {
  for (const Entry& entry : entries_) slots_[raw(entry.site)] = kNoSlot;
  entries_.clear();
}

Bytes SiteTable::encode() const {
  std::array<ByteWriter, kColumnCount> columns;
  std::size_t last_site = 0;
  for (std::size_t site = 0; site < slots_.size(); ++site) {
    if (slots_[site] == kNoSlot) continue;
    const ZoneStats& stats = entries_[slots_[site]].stats;
    const std::vector<Histogram::Cell> cells = stats.histogram.cells();
    columns[kSites].put(site - last_site);
    last_site = site;
    stats.encode(columns[kSites]);
    columns[kSites].put(stats.min_ns);
    columns[kSites].put(stats.max_ns - stats.min_ns);
    columns[kSites].put(cells.size());
    std::uint32_t last_bucket = Histogram::bucket_of(stats.min_ns);
    for (const Histogram::Cell& cell : cells) {
      columns[kBuckets].put(cell.bucket - last_bucket);
      columns[kCounts].put(cell.count);
      last_bucket = cell.bucket;
    }
  }
  return pack_columns(columns, 1U << kCounts);
}

void SiteTable::merge_encoded(ByteSpan blob, std::size_t site_count) {
  const UnpackedColumns columns(blob);
  ByteReader buckets = columns[kBuckets];
  ByteReader counts = columns[kCounts];
  std::size_t site = 0;
  for (ByteReader in = columns[kSites]; in.remaining() > 0;) {
    site += in.get_below(site_count - site);
    const Totals totals = Totals::decode(in);
    expect_intact(totals.count > 0, "a summary counts no zones");
    const auto min_ns = static_cast<Nanos>(in.get_below(INT64_MAX));
    const Nanos max_ns = min_ns + static_cast<Nanos>(in.get_below(INT64_MAX - min_ns));
    ZoneStats& stats = (*this)[static_cast<SiteId>(site)];
    stats.Totals::merge(totals);
    stats.min_ns = std::min(stats.min_ns, min_ns);
    stats.max_ns = std::max(stats.max_ns, max_ns);
    std::uint32_t bucket = Histogram::bucket_of(min_ns);
    for (std::uint64_t cells = in.get(); cells > 0; --cells) {
      bucket += buckets.get_below(Histogram::kBucketCount - bucket);
      stats.histogram.add(bucket, counts.get());
    }
  }
}

}  // namespace tickline::store

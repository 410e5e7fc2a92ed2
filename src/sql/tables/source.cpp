#include "sql/tables/source.hpp"

#include <algorithm>

#include "store/read/zones.hpp"

namespace tickline::sql {
namespace {

using store::BlockKind;
using store::BlockRef;
using store::checked_id;

constexpr std::size_t kCacheBytes = 32 << 20;
constexpr std::size_t kCacheEntryBytes = 256;
constexpr std::size_t kMaxListedBlocks = 250'000;

std::size_t memory_bytes(const DecodedBlock& block) {
  return kCacheEntryBytes + block.zones.zones.capacity() * sizeof(store::Zone) +
         block.zones.carried.capacity() * sizeof(store::CarriedZone) +
         block.rows.capacity() * sizeof(store::Row);
}

bool is_of_plot(BlockKind kind) {
  return kind == BlockKind::kSamples || kind == BlockKind::kAllocations;
}

}  // namespace

std::size_t Source::owner_count(BlockKind kind) const {
  if (is_of_plot(kind)) return catalog().plots.size();
  if (kind == BlockKind::kPauses) return catalog().processes.size();
  if (kind == BlockKind::kLoopEvents) return catalog().loops.size();
  return kind == BlockKind::kLinks ? catalog().clocks.size() : catalog().tracks.size();
}

ClockId Source::clock_of(BlockKind kind, std::uint32_t owner) const {
  if (is_of_plot(kind)) return catalog().clock_of(catalog().plots[owner].process);
  if (kind == BlockKind::kPauses) return catalog().clock_of(ProcessId{owner});
  if (kind == BlockKind::kLoopEvents) return catalog().clock_of(catalog().loops[owner].process);
  return kind == BlockKind::kLinks ? ClockId{owner} : catalog().clock_of(TrackId{owner});
}

std::vector<BlockRef> Source::blocks(BlockKind kind, std::uint32_t owner, TimeRange range) {
  const TimeRange clock_range = reader_.to_clock_range(clock_of(kind, owner), range);
  const auto [entry, is_new] = directories_.try_emplace({kind, owner});
  Directory& directory = entry->second;
  is_asked_again_ = is_asked_again_ || !is_new;
  if (!directory.loaded) {
    if (is_new || listed_blocks_ > kMaxListedBlocks)
      return reader_.blocks(kind, owner, clock_range);
    load(directory, kind, owner);
  }

  const std::vector<BlockRef>& all = directory.blocks;
  const auto is_over = [&](const BlockRef& block) { return block.last_ns < clock_range.from_ns; };
  std::vector<BlockRef> found;
  for (std::size_t at = std::partition_point(all.begin(), all.end(), is_over) - all.begin();
       at < all.size() && directory.earliest_onward_ns[at] < clock_range.to_ns; ++at) {
    if (all[at].first_ns < clock_range.to_ns) found.push_back(all[at]);
  }
  return found;
}

void Source::load(Directory& directory, BlockKind kind, std::uint32_t owner) {
  directory.blocks = reader_.blocks(kind, owner, {});
  directory.earliest_onward_ns.resize(directory.blocks.size());
  Nanos earliest_ns = INT64_MAX;
  for (std::size_t at = directory.blocks.size(); at-- > 0;) {
    earliest_ns = std::min(earliest_ns, directory.blocks[at].first_ns);
    directory.earliest_onward_ns[at] = earliest_ns;
  }
  directory.loaded = true;
  listed_blocks_ += directory.blocks.size();
}

std::shared_ptr<const DecodedBlock> Source::decode(BlockKind kind, std::uint32_t owner,
                                                   const BlockRef& block) {
  if (before_reading) before_reading();
  const Key key{kind, block.id};
  if (const auto found = cached_by_key_.find(key); found != cached_by_key_.end()) {
    cache_.splice(cache_.begin(), cache_, found->second);
    return cache_.front().block;
  }

  auto decoded = std::make_shared<DecodedBlock>();
  if (kind == BlockKind::kZones) {
    store::FetchedZoneBlock(reader_, block).decode(decoded->zones);
  } else {
    decoded->rows = read_rows(kind, clock_of(kind, owner), block);
  }
  if (!is_asked_again_) return decoded;

  for (; cached_bytes_ > kCacheBytes; cache_.pop_back()) {
    cached_bytes_ -= cache_.back().size_bytes;
    cached_by_key_.erase(cache_.back().key);
  }
  cache_.push_front({key, memory_bytes(*decoded), decoded});
  cached_bytes_ += cache_.front().size_bytes;
  cached_by_key_[key] = cache_.begin();
  return decoded;
}

std::vector<store::Row> Source::read_rows(BlockKind kind, ClockId clock, const BlockRef& block) {
  namespace span = store::span_column;
  namespace link = store::link_column;
  std::vector<store::Row> rows = store::decode_row_block(kind, reader_.read_block(block));
  for (store::Row& row : rows) {
    if (kind == BlockKind::kSpans) {
      checked_id<SiteId>(row[span::kSite], catalog().sites);
      store::expect_intact(row[span::kDuration] >= 0, "a span ends before it starts");
    } else if (kind == BlockKind::kLinks) {
      checked_id<SiteId>(row[link::kSite], catalog().sites);
      checked_id<TrackId>(row[link::kFromTrack], catalog().tracks);
      const auto to_track = checked_id<TrackId>(row[link::kToTrack], catalog().tracks);
      row[link::kDelay] = reader_.to_capture_time(
          catalog().clock_of(to_track), saturating_add(row[link::kFromTime], row[link::kDelay]));
    }
    row[0] = reader_.to_capture_time(clock, row[0]);
  }
  return rows;
}

}  // namespace tickline::sql

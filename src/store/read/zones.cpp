#include "store/read/zones.hpp"

#include <algorithm>

#include "store/worker_pool.hpp"

namespace tickline::store {
namespace {

// For less, starting threads costs more than it saves.
constexpr std::size_t kBlocksWorthWorkers = 8;
constexpr std::size_t kBatchesAheadPerWorker = 3;
constexpr std::int64_t kBatchZones = 12000;
constexpr std::size_t kBatchBlocks = 16;

// Enough blocks to be worth handing to another thread.
struct Batch {
  std::vector<FetchedZoneBlock> fetched;
  std::vector<ZoneBlock> decoded;
  std::future<void> done;

  // Takes the first few blocks, and returns how many.
  std::size_t fetch(Reader& reader, std::span<const BlockRef> blocks) {
    fetched.clear();
    std::int64_t zones = 0;
    for (const BlockRef& block : blocks.first(std::min(blocks.size(), kBatchBlocks))) {
      fetched.emplace_back(reader, block);
      zones = saturating_add(zones, block.count);
      if (zones >= kBatchZones) break;
    }
    return fetched.size();
  }

  void decode() {
    decoded.resize(fetched.size());
    for (std::size_t i = 0; i < fetched.size(); ++i) fetched[i].decode(decoded[i]);
  }
};

}  // namespace

bool Selection::has(TrackId track) const {
  return !tracks || std::binary_search(tracks->begin(), tracks->end(), track);
}

FetchedZoneBlock::FetchedZoneBlock(Reader& reader, const BlockRef& ref)
    : reader_(&reader),
      track_(checked_id<TrackId>(ref.owner, reader.catalog().tracks)),
      blob_(reader.read_block(ref)) {
  Rows rows = reader.database().query(
      "SELECT position, duration_ns, self_ns, finished, late FROM zone_ends WHERE block_id = ?",
      ref.id);
  while (rows.next()) {
    ends_.push_back({rows.get<std::size_t>(0), rows.integer(1), rows.integer(2), rows.get<bool>(3),
                     rows.get<bool>(4)});
  }
}

void FetchedZoneBlock::decode(ZoneBlock& block) const {
  const Catalog& catalog = reader_->catalog();
  decode_zone_block(blob_, catalog.sites.size(), block);
  for (const End& end : ends_) {
    expect_intact(end.position < block.zones.size() && end.self_ns >= 0 &&
                      end.self_ns <= end.duration_ns && end.duration_ns <= 2 * kMaxTime,
                  "a zone's end is wrong");
    Zone& zone = block.zones[end.position];
    zone.duration_ns = end.duration_ns;
    zone.self_ns = end.self_ns;
    zone.state = end.finished ? ZoneState::kFinished : ZoneState::kCut;
    zone.late = end.late;
  }

  const ClockId clock = catalog.clock_of(track_);
  const bool drifts = catalog.clocks[raw(clock)].drift != 0;
  const Nanos shift_ns = reader_->to_capture_time(clock, 0);
  const Nanos capture_end_ns = catalog.info.duration_ns;
  for (CarriedZone& zone : block.carried) {
    zone.start_ns = reader_->to_capture_time(clock, zone.start_ns);
  }
  for (Zone& zone : block.zones) {
    zone.start_ns = drifts ? reader_->to_capture_time(clock, zone.start_ns)
                           : wrapping_add(zone.start_ns, shift_ns);
    if (zone.state == ZoneState::kOpen) [[unlikely]] {
      zone.duration_ns = std::max<Nanos>(saturating_subtract(capture_end_ns, zone.start_ns), 0);
      zone.self_ns = 0;
    }
  }
}

std::vector<BlockRef> zone_blocks(Reader& reader, const Selection& selection) {
  std::vector<BlockRef> all;
  for (std::uint32_t id = 0; id < reader.catalog().tracks.size(); ++id) {
    if (!selection.has(TrackId{id})) continue;
    const ClockId clock = reader.catalog().clock_of(TrackId{id});
    const std::vector<BlockRef> blocks =
        reader.blocks(BlockKind::kZones, id, reader.to_clock_range(clock, selection.range));
    all.insert(all.end(), blocks.begin(), blocks.end());
  }
  return all;
}

void for_each_zone_block(Reader& reader, std::span<const BlockRef> blocks,
                         const std::function<void(TrackId, const ZoneBlock&)>& visit) {
  std::vector<Batch> batches(1);
  std::optional<WorkerPool> workers;  // After the batches, so that it stops before they go.
  if (blocks.size() >= kBlocksWorthWorkers) {
    batches.resize(workers.emplace().size() * kBatchesAheadPerWorker + 1);
  }

  std::span<const BlockRef> unfetched = blocks;
  std::size_t visited = 0;
  for (std::size_t next = 0, started = 0; visited < blocks.size(); ++next) {
    for (; !unfetched.empty() && started < next + batches.size(); ++started) {
      Batch& batch = batches[started % batches.size()];
      unfetched = unfetched.subspan(batch.fetch(reader, unfetched));
      if (workers) batch.done = workers->submit([&batch] { batch.decode(); });
    }
    Batch& batch = batches[next % batches.size()];
    workers ? workers->wait(batch.done) : batch.decode();
    for (std::size_t i = 0; i < batch.fetched.size(); ++i, ++visited) {
      visit(batch.fetched[i].track(), batch.decoded[i]);
    }
    reader.report_progress(static_cast<double>(visited) / static_cast<double>(blocks.size()));
  }
}

}  // namespace tickline::store

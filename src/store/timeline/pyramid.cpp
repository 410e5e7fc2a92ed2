#include "store/timeline/pyramid.hpp"

#include <algorithm>
#include <deque>
#include <utility>

#include "store/timeline/tile_codec.hpp"
#include "store/worker_pool.hpp"

namespace tickline::store {
namespace {

constexpr std::size_t kBlocksWorthWorkers = 4;
constexpr std::size_t kBlocksAhead = 8;
constexpr std::int64_t kMaxLevel = 20;

}  // namespace

void Pyramid::walk(const Visit& visit) {
  Rows top = reader_.database().query(
      "SELECT max(level) FROM tiles WHERE kind = ? AND owner_id = ?", kind_, owner_);
  if (!top.next() || top.is_null(0)) return;
  expect_intact(top.integer(0) <= kMaxLevel, "a tile's level is out of range");
  // The last few tiles of each level have no parent yet.
  std::int64_t covered = 0;
  for (std::int64_t level = top.integer(0); level >= 0; --level) {
    covered = visit_run(level, covered * kTilesPerParent, visit);
  }
  visit_blocks(visit);
}

void Pyramid::visit_neighbours(const Visit& visit) {
  if (before_) visit(load(*before_));
  if (after_) visit(load(*after_));
}

std::int64_t Pyramid::visit_run(std::int64_t level, std::int64_t first, const Visit& visit) {
  std::vector<TileRef> run;
  Rows rows = reader_.database().query(
      "SELECT position, first_ns, last_ns, id FROM tiles "
      "WHERE kind = ? AND owner_id = ? AND level = ? AND position BETWEEN ? AND ?",
      kind_, owner_, level, first, first + kTilesPerParent - 1);
  while (rows.next()) {
    expect_intact(rows.integer(0) == first + std::ssize(run) && first < kMaxTime >> 4,
                  "a tile is missing");
    run.push_back({level, rows.integer(0), rows.integer(1), rows.integer(2), rows.integer(3)});
  }
  for (const TileRef& ref : run) visit_tile(ref, visit);
  return first + std::ssize(run);
}

void Pyramid::visit_tile(const TileRef& ref, const Visit& visit) {
  if (ref.first_ns > ref.last_ns) return;
  if (ref.last_ns < window_.buckets.from_ns) {
    if (!before_ || ref.last_ns >= before_->last_ns) before_ = ref;
  } else if (ref.first_ns >= window_.buckets.to_ns) {
    if (!after_ || ref.first_ns < after_->first_ns) after_ = ref;
  } else if (const Tile tile = load(ref); is_fine_enough(tile)) {
    visit(tile);
  } else if (ref.level > 0) {
    visit_run(ref.level - 1, ref.position * kTilesPerParent, visit);
  } else {
    blocks_.push_back(ref.id);
  }
}

bool Pyramid::is_fine_enough(const Tile& tile) const {
  const auto blurs = [this](const auto& mark) {
    return mark.items > 1 && window_.buckets.touches(mark.start_ns, mark.end_ns);
  };
  return tile.shift <= window_.shift ||
         (std::none_of(tile.marks.begin(), tile.marks.end(), blurs) &&
          std::none_of(tile.samples.begin(), tile.samples.end(), blurs));
}

Tile Pyramid::load(const TileRef& ref) {
  Rows row = reader_.database().query("SELECT data FROM tile_data WHERE id = ?", ref.id);
  expect_intact(row.next(), "a tile is missing");
  return decode_tile(row.blob(0));
}

Tile Pyramid::marks_of_blob(ByteSpan blob) const {
  if (kind_ != BlockKind::kZones)
    return marks_of(kind_, decode_row_block(kind_, blob), window_.shift);
  thread_local ZoneBlock block;
  decode_zone_block(blob, reader_.catalog().sites.size(), block);
  // Deep in a zoom, most of the block lies after the window.
  block.zones.erase(std::partition_point(
                        block.zones.begin(), block.zones.end(),
                        [this](const Zone& zone) { return zone.start_ns < window_.buckets.to_ns; }),
                    block.zones.end());
  return marks_of(block, window_.shift);
}

void Pyramid::visit_blocks(const Visit& visit) {
  struct Job {
    Bytes blob;
    Tile tile;
    std::future<void> done;
  };
  std::deque<Job> jobs;
  std::optional<WorkerPool> workers;  // After the jobs, so that it stops before they go.
  if (blocks_.size() >= kBlocksWorthWorkers) workers.emplace();
  const auto finish_jobs_beyond = [&](std::size_t count) {
    for (; jobs.size() > count; jobs.pop_front()) {
      workers->wait(jobs.front().done);
      visit(jobs.front().tile);
    }
  };
  for (const BlockId id : blocks_) {
    Rows row = reader_.database().query("SELECT * FROM blocks WHERE id = ?", id);
    expect_intact(row.next(), "a block is missing");
    Bytes blob = reader_.read_block(BlockRef::from_row(row));
    if (!workers) {
      visit(marks_of_blob(blob));
      continue;
    }
    Job& job = jobs.emplace_back(Job{std::move(blob)});
    job.done = workers->submit([this, &job] { job.tile = marks_of_blob(job.blob); });
    finish_jobs_beyond(kBlocksAhead);
  }
  finish_jobs_beyond(0);
}

// A parent has the rows of its children, and only the last few tiles of a level have no parent.
std::uint32_t rows_of_pyramid(Reader& reader, BlockKind kind, std::uint32_t owner) {
  std::uint32_t most = 0;
  for (std::int64_t level = 0; level <= kMaxLevel; ++level) {
    Rows rows = reader.database().query(
        "SELECT row_count FROM tiles WHERE kind = ? AND owner_id = ? AND level = ? "
        "ORDER BY position DESC LIMIT ?",
        kind, owner, level, kTilesPerParent);
    if (!rows.next()) break;
    do {
      most = std::max(most, rows.get<std::uint32_t>(0));
    } while (rows.next());
  }
  return most;
}

}  // namespace tickline::store

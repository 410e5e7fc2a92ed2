#include "store/timeline/query.hpp"

#include <deque>
#include <utility>

#include "store/timeline/tile_codec.hpp"
#include "store/worker_pool.hpp"

namespace tickline::store {
namespace {

constexpr std::size_t kBlocksWorthWorkers = 4;
constexpr std::size_t kBlocksAhead = 8;
constexpr std::int64_t kMaxLevel = 20;

struct TileRef {
  std::int64_t level = 0;
  std::int64_t position = 0;
  Nanos first_ns = 0;
  Nanos last_ns = 0;
  BlockId id = 0;
};

// Walks an owner's tiles from the top, and goes down wherever one is too coarse for the window.
class Pyramid {
 public:
  using Visit = std::function<void(const Tile&)>;

  Pyramid(Reader& reader, BlockKind kind, std::uint32_t owner, const Window& window)
      : reader_(reader), kind_(kind), owner_(owner), window_(window) {}

  void walk(const Visit& visit) {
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

  // The nearest tiles that lie wholly outside the window.
  void visit_neighbours(const Visit& visit) {
    if (before_) visit(load(*before_));
    if (after_) visit(load(*after_));
  }

 private:
  // Visits the siblings that start at this position, and returns the position after them.
  std::int64_t visit_run(std::int64_t level, std::int64_t first, const Visit& visit) {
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

  void visit_tile(const TileRef& ref, const Visit& visit) {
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

  // A coarse tile serves too where the window meets only its single items.
  bool is_fine_enough(const Tile& tile) const {
    const auto blurs = [this](const auto& mark) {
      return mark.items > 1 && window_.buckets.touches(mark.start_ns, mark.end_ns);
    };
    return tile.shift <= window_.shift ||
           (std::none_of(tile.marks.begin(), tile.marks.end(), blurs) &&
            std::none_of(tile.samples.begin(), tile.samples.end(), blurs));
  }

  Tile load(const TileRef& ref) {
    Rows row = reader_.database().query("SELECT data FROM tile_data WHERE id = ?", ref.id);
    expect_intact(row.next(), "a tile is missing");
    return decode_tile(row.blob(0));
  }

  Tile marks_of_blob(ByteSpan blob) const {
    if (kind_ != BlockKind::kZones)
      return marks_of(kind_, decode_row_block(kind_, blob), window_.shift);
    thread_local ZoneBlock block;
    decode_zone_block(blob, reader_.catalog().sites.size(), block);
    // Deep in a zoom, most of the block lies after the window.
    block.zones.erase(std::partition_point(block.zones.begin(), block.zones.end(),
                                           [this](const Zone& zone) {
                                             return zone.start_ns < window_.buckets.to_ns;
                                           }),
                      block.zones.end());
    return marks_of(block, window_.shift);
  }

  void visit_blocks(const Visit& visit) {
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

  Reader& reader_;
  BlockKind kind_;
  std::uint32_t owner_;
  const Window& window_;
  std::vector<BlockId> blocks_;
  std::optional<TileRef> before_;
  std::optional<TileRef> after_;
};

std::vector<BlockKind> block_kinds(LaneKind kind) {
  switch (kind) {
    case LaneKind::kZones:
      return {BlockKind::kZones, BlockKind::kLongZones};
    case LaneKind::kSpans:
      return {BlockKind::kSpans};
    case LaneKind::kMessages:
      return {BlockKind::kMessages};
    case LaneKind::kPlot:
      return {BlockKind::kSamples};
    case LaneKind::kFrames:
      return {BlockKind::kFrames};
    case LaneKind::kLocks:
      return {BlockKind::kLockEvents};
    case LaneKind::kStates:
      return {BlockKind::kThreadSlices};
    case LaneKind::kSamples:
      return {BlockKind::kStackSamples};
  }
  return {};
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

// They run to the end of the capture.
template <typename Visit>
void for_each_open_zone(Reader& reader, TrackId track, Visit visit) {
  const Nanos end_ns =
      reader.to_clock_range(reader.catalog().clock_of(track), {reader.info().duration_ns}).from_ns;
  Rows rows = reader.database().query(
      "SELECT depth, start_ns, site_id, label_id FROM open_zones WHERE track_id = ?", track);
  while (rows.next()) {
    const Nanos start_ns = rows.integer(1);
    expect_intact(
        rows.get<std::uint64_t>(0) < kMaxRows && start_ns >= -kMaxTime && start_ns <= kMaxTime,
        "an open zone is out of range");
    visit(Mark::single(rows.integer(0), start_ns,
                       std::max<Nanos>(std::min(end_ns, kMaxTime) - start_ns, 0), rows.integer(2),
                       rows.get<TextId>(3), mark_flag::kUnfinished));
  }
}

}  // namespace

bool lane_exists(const Catalog& catalog, Lane lane) {
  switch (lane.kind) {
    case LaneKind::kZones:
    case LaneKind::kSpans:
    case LaneKind::kLocks:
    case LaneKind::kStates:
    case LaneKind::kSamples:
      return lane.owner < catalog.tracks.size();
    case LaneKind::kMessages:
      return lane.owner < catalog.message_paths.size();
    case LaneKind::kPlot:
      return lane.owner < catalog.plots.size();
    case LaneKind::kFrames:
      return lane.owner < catalog.frame_sets.size();
  }
  return false;
}

ProcessId process_of(const Catalog& catalog, Lane lane) {
  if (lane.kind == LaneKind::kMessages) return catalog.message_paths.at(lane.owner).process;
  if (lane.kind == LaneKind::kPlot) return catalog.plots.at(lane.owner).process;
  if (lane.kind == LaneKind::kFrames) return catalog.frame_sets.at(lane.owner).process;
  return catalog.tracks.at(lane.owner).process;
}

std::map<Lane, std::uint32_t> lane_rows(Reader& reader) {
  std::map<Lane, std::uint32_t> found;
  for (const LaneKind kind :
       {LaneKind::kZones, LaneKind::kSpans, LaneKind::kMessages, LaneKind::kPlot, LaneKind::kFrames,
        LaneKind::kLocks, LaneKind::kStates, LaneKind::kSamples}) {
    // A track's blocks count the rows of its long zones too.
    const BlockKind block_kind = block_kinds(kind).front();
    // One scan serves many short lanes. It starts again after each long one.
    for (std::optional<std::int64_t> next_owner = INT64_MIN; next_owner;) {
      Rows rows = reader.database().query(
          "SELECT owner_id, position, row_count FROM tiles WHERE kind = ? AND owner_id >= ? "
          "ORDER BY owner_id, level, position",
          block_kind, *std::exchange(next_owner, std::nullopt));
      while (!next_owner && rows.next()) {
        const Lane lane{kind, rows.get<std::uint32_t>(0)};
        expect_intact(lane.owner == rows.integer(0) && lane_exists(reader.catalog(), lane),
                      "an id refers to nothing");
        std::uint32_t& most = found[lane];
        most = std::max(most, rows.get<std::uint32_t>(2));
        if (rows.integer(1) < kTilesPerParent) continue;
        most = std::max(most, rows_of_pyramid(reader, block_kind, lane.owner));
        next_owner = rows.integer(0) + 1;
      }
    }
  }
  return found;
}

Window::Window(TimeRange clock_range, int bucket_shift) : shift(bucket_shift) {
  const auto bucket_of = [&](Nanos time_ns) {
    return std::clamp(time_ns, -kMaxTime, kMaxTime) >> shift;
  };
  buckets = {(bucket_of(clock_range.from_ns) - 1) * (Nanos{1} << shift),
             (bucket_of(clock_range.to_ns) + 1) * (Nanos{1} << shift)};
}

std::vector<Mark> query_marks(Reader& reader, Lane lane, const Window& window) {
  Merger<Mark> merger(window.shift);
  const auto add = [&](const Mark& mark) {
    if (window.holds(mark)) merger.add(mark);
  };
  for (const BlockKind kind : block_kinds(lane.kind)) {
    Pyramid(reader, kind, lane.owner, window).walk([&](const Tile& tile) {
      std::for_each(tile.marks.begin(), tile.marks.end(), add);
    });
  }
  if (lane.kind == LaneKind::kZones) for_each_open_zone(reader, TrackId{lane.owner}, add);
  return merger.take();
}

std::vector<PlotMark> query_plot(Reader& reader, PlotId plot, const Window& window) {
  Merger<PlotMark> merger(window.shift);
  std::optional<PlotMark> before;
  std::optional<PlotMark> after;
  const auto visit = [&](const Tile& tile) {
    for (const PlotMark& mark : tile.samples) {
      if (window.holds(mark)) {
        merger.add(mark);
      } else if (mark.start_ns < window.buckets.from_ns) {
        if (!before || mark.end_ns >= before->end_ns)
          before = PlotMark::single(mark.end_ns, mark.last);
      } else if (!after || mark.start_ns < after->start_ns) {
        after = PlotMark::single(mark.start_ns, mark.first);
      }
    }
  };
  Pyramid pyramid(reader, BlockKind::kSamples, raw(plot), window);
  pyramid.walk(visit);
  pyramid.visit_neighbours(visit);
  if (before) merger.add(*before);
  if (after) merger.add(*after);
  return merger.take();
}

}  // namespace tickline::store

#include "analysis/cycles/sleeps.hpp"

#include <numeric>

#include "store/codec/activity_rows.hpp"
#include "store/codec/row_decoder.hpp"

namespace tickline::analysis {
namespace {

// A worker cannot use the database, so its blocks wait in memory.
constexpr std::size_t kMaxBlocksForWorker = 128;

}  // namespace

SleepScan::SleepScan(store::Reader& reader, TrackId track, Windows windows)
    : reader_(reader),
      track_(track),
      clock_(reader.catalog().clock_of(track)),
      windows_(windows),
      blocks_(reader.blocks(store::BlockKind::kThreadSlices, raw(track),
                            reader.to_clock_range(clock_, windows.extent()))) {}

void SleepScan::begin(store::WorkerPool& workers) {
  if (blocks_.size() > kMaxBlocksForWorker) return;
  std::vector<store::Bytes> blobs;
  blobs.reserve(blocks_.size());
  for (const store::BlockRef& block : blocks_) blobs.push_back(reader_.read_block(block));
  workers_ = &workers;
  job_ = workers.submit([this, blobs = std::move(blobs)] {
    for (const store::Bytes& blob : blobs) scan(blob);
  });
}

std::vector<Violation> SleepScan::take() {
  if (workers_ != nullptr) {
    workers_->wait(job_);
  } else {
    for (const store::BlockRef& block : blocks_) scan(reader_.read_block(block));
  }
  return std::move(found_);
}

void SleepScan::scan(store::ByteSpan blob) {
  for (store::RowDecoder rows(store::BlockKind::kThreadSlices, blob); rows.rows_left() > 0;) {
    for (const store::Row& row : rows.next_rows()) {
      if (row[store::slice_column::kState] != raw(ThreadState::kSleeping)) continue;
      const Nanos start_ns = reader_.to_capture_time(clock_, row[store::slice_column::kStart]);
      const WorkWindow* window = windows_.at(start_ns);
      if (window == nullptr) continue;
      const Nanos end_ns = store::thread_slice_from(track_, start_ns, row).end_ns;
      // The kernel's times may be a little off ours, so that the rest seems to start in the work.
      if (!window->range.contains(std::midpoint(start_ns, end_ns))) continue;
      found_.push_back({ViolationKind::kSleep, raw(kUnknownSite), track_, start_ns,
                        saturating_subtract(end_ns, start_ns)});
    }
  }
}

}  // namespace tickline::analysis

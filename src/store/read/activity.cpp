#include "store/read/activity.hpp"

#include "store/codec/activity_rows.hpp"
#include "store/codec/row_decoder.hpp"
#include "store/read/rows_in_order.hpp"

namespace tickline::store {
namespace {

template <typename Visit>
void for_each_touching(Reader& reader, BlockKind kind, std::uint32_t owner, ClockId clock,
                       TimeRange range, Visit visit) {
  const TimeRange clock_range = reader.to_clock_range(clock, range);
  const std::vector<BlockRef> blocks = reader.blocks(kind, owner, clock_range);
  double done = 0;
  for (const BlockRef& block : blocks) {
    if (done++ > 0) reader.report_progress(done / static_cast<double>(blocks.size()));
    for (RowDecoder decoder(kind, reader.read_block(block)); decoder.rows_left() > 0;) {
      for (const Row& row : decoder.next_rows()) {
        if (row_touches(kind, row, clock_range)) visit(reader.to_capture_time(clock, row[0]), row);
      }
    }
  }
}

}  // namespace

void for_each_lock_event(Reader& reader, TrackId track, TimeRange range,
                         const std::function<void(const LockEvent&)>& visit) {
  const Catalog& catalog = reader.catalog();
  for_each_touching(reader, BlockKind::kLockEvents, raw(track), catalog.clock_of(track), range,
                    [&](Nanos start_ns, const Row& row) {
                      visit(lock_event_from(catalog, track, start_ns, row));
                    });
}

void for_each_thread_slice(Reader& reader, TrackId track, TimeRange range,
                           const std::function<void(const ThreadSlice&)>& visit) {
  for_each_touching(
      reader, BlockKind::kThreadSlices, raw(track), reader.catalog().clock_of(track), range,
      [&](Nanos start_ns, const Row& row) { visit(thread_slice_from(track, start_ns, row)); });
}

void for_each_stack_sample(Reader& reader, TrackId track, TimeRange range,
                           const std::function<void(const StackSample&)>& visit) {
  for_each_touching(
      reader, BlockKind::kStackSamples, raw(track), reader.catalog().clock_of(track), range,
      [&](Nanos time_ns, const Row& row) { visit(stack_sample_from(track, time_ns, row)); });
}

void for_each_allocation(Reader& reader, PlotId pool, TimeRange range,
                         const std::function<void(const Allocation&)>& visit) {
  const Catalog& catalog = reader.catalog();
  for_each_touching(
      reader, BlockKind::kAllocations, raw(pool), catalog.clock_of(catalog[pool].process), range,
      [&](Nanos time_ns, const Row& row) { visit(allocation_from(catalog, pool, time_ns, row)); });
}

void for_each_pause(Reader& reader, ProcessId process, TimeRange range,
                    const std::function<void(const Pause&)>& visit) {
  const Catalog& catalog = reader.catalog();
  for_each_touching(
      reader, BlockKind::kPauses, raw(process), catalog.clock_of(process), range,
      [&](Nanos start_ns, const Row& row) { visit(pause_from(catalog, start_ns, row)); });
}

void for_each_loop_event(Reader& reader, LoopId loop, TimeRange range,
                         const std::function<void(const LoopEvent&)>& visit) {
  const Catalog& catalog = reader.catalog();
  RowsInOrder rows(reader, BlockKind::kLoopEvents,
                   {{raw(loop), catalog.clock_of(catalog[loop].process)}}, range);
  while (rows.next()) visit(loop_event_from(catalog, loop, rows.time_ns(), rows.row()));
}

}  // namespace tickline::store

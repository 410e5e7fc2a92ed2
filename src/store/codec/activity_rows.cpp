#include "store/codec/activity_rows.hpp"

#include <algorithm>

#include "store/read/catalog.hpp"

namespace tickline::store {
namespace {

enum LoopFlag : std::uint8_t { kHasEnd = 1, kIsCold = 2 };

template <typename Event>
Nanos length_ns(const Event& event) {
  return std::max(event.start_ns, event.end_ns) - event.start_ns;
}

Nanos end_of(Nanos start_ns, Nanos duration_ns) {
  expect_intact(duration_ns >= 0, "an event ends before it starts");
  return saturating_add(start_ns, duration_ns);
}

template <typename Enum>
Enum checked_enumerator(std::int64_t number, Enum last) {
  expect_intact(number >= 0 && number <= raw(last), "an event is of an unknown kind");
  return static_cast<Enum>(number);
}

}  // namespace

Row to_row(const LockEvent& event) {
  return {event.start_ns,    length_ns(event),       raw(event.lock),
          event.row,         event.finished ? 1 : 0, static_cast<std::int64_t>(event.address),
          raw(event.action), event.is_shared ? 1 : 0};
}

Row to_row(const ThreadSlice& slice) {
  return {slice.start_ns, length_ns(slice), slice.core, raw(slice.state)};
}

Row to_row(const StackSample& sample) {
  return {sample.time_ns, raw(sample.stack), sample.cpu_ns, sample.page_faults};
}

Row to_row(const Allocation& allocation) {
  return {allocation.time_ns,
          raw(allocation.site),
          raw(allocation.track),
          allocation.size_bytes,
          static_cast<std::int64_t>(allocation.address),
          allocation.is_free ? 1 : 0};
}

Row to_row(const Pause& pause) {
  return {pause.start_ns,
          length_ns(pause),
          raw(pause.site),
          raw(pause.track),
          raw(pause.kind),
          pause.stops_process ? 1 : 0,
          pause.is_dedicated ? 1 : 0};
}

Row to_row(const LoopEvent& event) {
  return {event.start_ns,
          length_ns(event),
          raw(event.step),
          raw(event.track),
          (event.has_end ? kHasEnd : 0) | (event.is_cold ? kIsCold : 0),
          event.value_ns,
          event.frame_count,
          event.sample_rate_hz};
}

LockEvent lock_event_from(const Catalog& catalog, TrackId track, Nanos start_ns, const Row& row) {
  namespace column = lock_column;
  return {track,
          checked_id<LockId>(row[column::kLock], catalog.locks),
          static_cast<std::uint64_t>(row[column::kAddress]),
          checked_enumerator(row[column::kAction], LockAction::kNotify),
          start_ns,
          end_of(start_ns, row[column::kDuration]),
          row[column::kIsShared] != 0,
          row[column::kFinished] != 0,
          static_cast<std::uint32_t>(row[column::kRow])};
}

ThreadSlice thread_slice_from(TrackId track, Nanos start_ns, const Row& row) {
  namespace column = slice_column;
  return {track, checked_enumerator(row[column::kState], ThreadState::kInSystemCall), start_ns,
          end_of(start_ns, row[column::kDuration]), static_cast<std::uint32_t>(row[column::kCore])};
}

StackSample stack_sample_from(TrackId track, Nanos time_ns, const Row& row) {
  namespace column = stack_sample_column;
  expect_intact(row[column::kCpu] >= 0 && row[column::kPageFaults] >= 0, "a sample is negative");
  return {track, time_ns, static_cast<StackId>(row[column::kStack]), row[column::kCpu],
          row[column::kPageFaults]};
}

Allocation allocation_from(const Catalog& catalog, PlotId pool, Nanos time_ns, const Row& row) {
  namespace column = allocation_column;
  return {pool,
          checked_id<TrackId>(row[column::kTrack], catalog.tracks),
          time_ns,
          checked_id<SiteId>(row[column::kSite], catalog.sites),
          row[column::kSize],
          static_cast<std::uint64_t>(row[column::kAddress]),
          row[column::kIsFree] != 0};
}

Pause pause_from(const Catalog& catalog, Nanos start_ns, const Row& row) {
  namespace column = pause_column;
  return {checked_id<TrackId>(row[column::kTrack], catalog.tracks),
          checked_id<SiteId>(row[column::kSite], catalog.sites),
          start_ns,
          end_of(start_ns, row[column::kDuration]),
          checked_enumerator(row[column::kKind], PauseKind::kSweep),
          row[column::kStopsProcess] != 0,
          row[column::kIsDedicated] != 0};
}

LoopEvent loop_event_from(const Catalog& catalog, LoopId loop, Nanos start_ns, const Row& row) {
  namespace column = loop_column;
  expect_intact(row[column::kValue] >= 0 && row[column::kValue] <= kMaxTime,
                "a period is out of range");
  return {loop,
          checked_id<TrackId>(row[column::kTrack], catalog.tracks),
          checked_enumerator(row[column::kStep], LoopStep::kUnderrun),
          start_ns,
          end_of(start_ns, row[column::kDuration]),
          (row[column::kFlags] & kHasEnd) != 0,
          (row[column::kFlags] & kIsCold) != 0,
          row[column::kValue],
          static_cast<std::uint32_t>(row[column::kFrameCount]),
          static_cast<std::uint32_t>(row[column::kSampleRate])};
}

}  // namespace tickline::store

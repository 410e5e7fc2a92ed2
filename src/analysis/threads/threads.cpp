#include "analysis/threads/threads.hpp"

#include <algorithm>

#include "store/codec/activity_rows.hpp"
#include "store/read/rows_in_order.hpp"

namespace tickline::analysis {
namespace {

void add_time(ThreadActivity& activity, const ThreadSlice& slice, TimeRange range) {
  const Nanos start_ns = std::max(slice.start_ns, range.from_ns);
  const Nanos length_ns = saturating_subtract(std::min(slice.end_ns, range.to_ns), start_ns);
  if (length_ns <= 0) return;
  const auto add_to = [length_ns](Nanos& sum_ns) { sum_ns = saturating_add(sum_ns, length_ns); };
  add_to(activity.state_ns[raw(slice.state)]);
  if (slice.state == ThreadState::kRunning) add_to(activity.running_ns_by_core[slice.core]);
  if (slice.state == ThreadState::kPreempted && length_ns > activity.longest_preemption_ns) {
    activity.longest_preemption_ns = length_ns;
    activity.longest_preemption_start_ns = start_ns;
  }
}

}  // namespace

ThreadActivity thread_activity(store::Reader& reader, TrackId track, TimeRange range) {
  ThreadActivity activity{track};
  const bool is_goroutine = reader.catalog()[track].kind == TrackKind::kGoroutine;
  std::optional<ThreadSlice> last;
  store::RowsInOrder rows(reader, store::BlockKind::kThreadSlices,
                          {{raw(track), reader.catalog().clock_of(track)}}, range);
  // On the track's own clock, where a drift leaves no crack between two slices.
  Nanos last_stored_end_ns = 0;
  while (rows.next()) {
    const ThreadSlice slice = store::thread_slice_from(track, rows.time_ns(), rows.row());
    const auto [stored_start_ns, stored_end_ns] =
        store::row_extent(store::BlockKind::kThreadSlices, rows.row());
    const bool follows = last && last_stored_end_ns == stored_start_ns;
    last_stored_end_ns = stored_end_ns;
    // A long slice may be stored in pieces.
    if (follows && last->state == slice.state && last->core == slice.core) {
      last->end_ns = slice.end_ns;
      continue;
    }
    if (range.contains(slice.start_ns)) {
      // A goroutine also waits for a processor when it is new or has been woken.
      const bool has_run = !is_goroutine || (follows && last->state == ThreadState::kRunning);
      if (slice.state == ThreadState::kPreempted && has_run) ++activity.preemptions;
      if (slice.state == ThreadState::kSleeping) ++activity.sleeps;
      if (slice.state == ThreadState::kRunning && follows && last->core != slice.core)
        ++activity.migrations;
    }
    if (last) add_time(activity, *last, range);
    last = slice;
  }
  if (last) add_time(activity, *last, range);
  return activity;
}

std::vector<ThreadActivity> thread_activities(store::Reader& reader,
                                              const store::Selection& selection) {
  // Slices reach beyond the capture's ends.
  const TimeRange range{std::max<Nanos>(selection.range.from_ns, 0),
                        std::min(selection.range.to_ns, reader.info().duration_ns)};
  std::vector<ThreadActivity> found;
  for (std::uint32_t id = 0; id < reader.catalog().tracks.size(); ++id) {
    if (!selection.has(TrackId{id})) continue;
    ThreadActivity activity = thread_activity(reader, TrackId{id}, range);
    if (activity.known_ns() > 0) found.push_back(std::move(activity));
  }
  std::stable_sort(found.begin(), found.end(), [](const auto& a, const auto& b) {
    return a.time_ns(ThreadState::kRunning) > b.time_ns(ThreadState::kRunning);
  });
  return found;
}

}  // namespace tickline::analysis

#include "analysis/locks/locks.hpp"

#include <algorithm>
#include <unordered_map>

#include "analysis/common/names.hpp"
#include "analysis/common/pattern.hpp"
#include "analysis/locks/holder_sweep.hpp"
#include "store/codec/activity_rows.hpp"
#include "store/read/rows_in_order.hpp"

namespace tickline::analysis {
namespace {

bool is_longer(const HeldUpWait& a, const HeldUpWait& b) {
  return std::tuple(length_ns(b.wait), a.wait.start_ns, a.wait.track) <
         std::tuple(length_ns(a.wait), b.wait.start_ns, b.wait.track);
}

class Tally {
 public:
  Tally(const store::Catalog& catalog, const LocksQuery& query) : catalog_(catalog), query_(query) {
    const Pattern pattern(query.pattern);
    std::map<std::tuple<std::string_view, std::string_view, bool>, std::size_t> by_name;
    for (const Lock& lock : catalog.locks) {
      const auto id = static_cast<LockId>(row_of_.size());
      row_of_.emplace_back();
      if (!pattern.matches(full_name(lock.path, lock.name))) continue;
      const auto [entry, is_new] =
          by_name.try_emplace({lock.path, lock.name, lock.is_condition}, rows_.size());
      if (is_new) rows_.push_back({{id}});
      row_of_.back() = entry->second;
    }
  }

  bool wants(LockId lock) const { return row_of_[raw(lock)].has_value(); }

  void add(const LockEvent& event) {
    LockRow& row = row_for(event).row;
    if (event.action == LockAction::kNotify) ++row.notifications;
    if (event.action == LockAction::kHold) ++row.acquisitions;
    if (!event.finished) return;
    if (event.action == LockAction::kHold) row.holds.add(length_ns(event), 0);
    if (event.is_wait()) row.waits.add(length_ns(event), 0);
    if (event.action == LockAction::kWait) ++row.successful_waits;
    if (event.action == LockAction::kFailedWait) ++row.failures;
    if (event.action == LockAction::kTimedOutWait) ++row.timeouts;
  }

  void add_holder(const LockEvent& wait, const std::optional<LockEvent>& holder) {
    const std::optional<TrackId> track = holder ? std::optional(holder->track) : std::nullopt;
    const std::uint64_t pair =
        std::uint64_t{raw(wait.track)} << 32 | (track ? raw(*track) : UINT32_MAX);
    Blocking& blocking =
        row_for(wait).blockings.try_emplace(pair, Blocking{wait.track, track}).first->second;
    ++blocking.count;
    blocking.total_ns = saturating_add(blocking.total_ns, length_ns(wait));
    blocking.max_ns = std::max(blocking.max_ns, length_ns(wait));
    if (catalog_[wait.lock].is_condition) return;
    longest_.push_back({wait, holder});
    std::push_heap(longest_.begin(), longest_.end(), is_longer);
    if (longest_.size() <= query_.longest_waits) return;
    std::pop_heap(longest_.begin(), longest_.end(), is_longer);
    longest_.pop_back();
  }

  Locks take() {
    Locks result;
    std::stable_sort(rows_.begin(), rows_.end(), [](const Growing& a, const Growing& b) {
      return std::pair(a.row.waits.total_ns, a.row.holds.total_ns) >
             std::pair(b.row.waits.total_ns, b.row.holds.total_ns);
    });
    for (auto& [row, blockings] : rows_) {
      if (row.acquisitions == 0 && row.waits.count == 0 && row.notifications == 0) continue;
      for (const auto& [pair, blocking] : blockings) row.blockings.push_back(blocking);
      std::sort(row.blockings.begin(), row.blockings.end(), [](const auto& a, const auto& b) {
        return std::tie(b.total_ns, a.waiter, a.holder) < std::tie(a.total_ns, b.waiter, b.holder);
      });
      (catalog_[row.lock].is_condition ? result.conditions : result.locks)
          .push_back(std::move(row));
    }
    std::sort_heap(longest_.begin(), longest_.end(), is_longer);
    result.longest_waits = std::move(longest_);
    return result;
  }

 private:
  struct Growing {
    LockRow row;
    std::unordered_map<std::uint64_t, Blocking> blockings;  // By waiter and holder.
  };

  Growing& row_for(const LockEvent& event) { return rows_[row_of_[raw(event.lock)].value_or(0)]; }

  const store::Catalog& catalog_;
  const LocksQuery& query_;
  std::vector<std::optional<std::size_t>> row_of_;  // By lock.
  std::vector<Growing> rows_;
  std::vector<HeldUpWait> longest_;  // A heap, with the shortest on top.
};

}  // namespace

Locks locks(store::Reader& reader, const LocksQuery& query) {
  const store::Catalog& catalog = reader.catalog();
  const TimeRange range = query.selection.range;
  std::vector<store::RowsInOrder::Owner> tracks;
  tracks.reserve(catalog.tracks.size());
  for (std::uint32_t id = 0; id < catalog.tracks.size(); ++id)
    tracks.push_back({id, catalog.clock_of(TrackId{id})});

  Tally tally(catalog, query);
  HolderSweep sweep(std::bind_front(&Tally::add_holder, &tally));
  OpenLocks open(range.to_ns);
  // A wait that starts in the range may meet its holder after it.
  store::RowsInOrder rows(reader, store::BlockKind::kLockEvents, tracks, {range.from_ns});
  while (rows.next() && (rows.time_ns() < range.to_ns || sweep.has_waits())) {
    const LockEvent event =
        store::lock_event_from(catalog, TrackId{rows.owner()}, rows.time_ns(), rows.row());
    open.add(event);
    if (!tally.wants(event.lock)) continue;
    const bool counts = range.contains(event.start_ns) && query.selection.has(event.track);
    if (counts) tally.add(event);
    if (!event.is_wait() || (counts && event.finished)) sweep.add(event);
  }
  sweep.finish();

  Locks result = tally.take();
  result.open = open.take(reader);
  std::erase_if(result.open, [&](const OpenLockEvent& one) {
    return !tally.wants(one.event.lock) || !query.selection.has(one.event.track);
  });
  return result;
}

}  // namespace tickline::analysis

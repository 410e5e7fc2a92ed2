#pragma once

#include <string>
#include <vector>

#include "analysis/locks/open_locks.hpp"
#include "store/read/zones.hpp"
#include "store/summary/zone_stats.hpp"

namespace tickline::analysis {

struct LocksQuery {
  // Whose events count. A holder may be any thread, and start outside the range.
  store::Selection selection;
  std::string pattern;  // For the locks' full names.
  std::size_t longest_waits = 10;
};

// The finished waits of one thread for which another answers; see holder.hpp.
struct Blocking {
  TrackId waiter{};
  std::optional<TrackId> holder;
  std::int64_t count = 0;
  Nanos total_ns = 0;
  Nanos max_ns = 0;

  bool operator==(const Blocking&) const = default;
};

// The locks, or the conditions, of one name in any process.
struct LockRow {
  LockId lock{};                  // The first of them.
  std::int64_t acquisitions = 0;  // With the holds that never ended.
  std::int64_t successful_waits = 0;
  std::int64_t failures = 0;
  std::int64_t timeouts = 0;
  std::int64_t notifications = 0;
  store::ZoneStats waits;  // Finished ones, however they ended.
  store::ZoneStats holds;
  std::vector<Blocking> blockings;  // The largest total first.
};

struct HeldUpWait {
  LockEvent wait;
  std::optional<LockEvent> holder;
};

struct Locks {
  std::vector<LockRow> locks;  // By time waited, then by time held.
  std::vector<LockRow> conditions;
  std::vector<HeldUpWait> longest_waits;  // Finished ones, and not for conditions.
  std::vector<OpenLockEvent> open;        // At the end of the range.
};

Locks locks(store::Reader& reader, const LocksQuery& query);

}  // namespace tickline::analysis

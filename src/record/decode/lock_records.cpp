#include "record/decode/lock_records.hpp"

namespace tickline::record {
namespace {

// A thread that seems to hold more has missed their releases.
constexpr std::size_t kMaxHolds = 1023;

}  // namespace

LockNames::Entry* LockNames::find(std::uint32_t lock) {
  if (const auto known = entries_.find(lock); known != entries_.end()) return &known->second;
  return context_.definitions.get(lock, kTlDefineLock) ? &entries_[lock] : nullptr;
}

LockId LockNames::id_of(std::uint32_t lock, Entry& entry) {
  if (entry.id) return *entry.id;
  return entry.id.emplace(context_.sink.add_lock(context_.definitions.lock(lock)));
}

bool LockRecords::add(const TlLockRecord& record, Nanos time_ns) {
  last_ns_ = time_ns = std::max(time_ns, last_ns_);
  if (record.step >= TL_IMPL_CONDITION_WOKEN) {
    if (record.step == TL_IMPL_LOCK_RELEASED) {
      if (!release(record.address, time_ns) && !was_cut_)
        context_.problems.add(context_.unless_late(Problem::kUnmatchedLock));
    } else if (record.step == TL_IMPL_LOCK_DESTROYED) {
      while (release(record.address, time_ns)) {
      }
    } else if (record.step > TL_IMPL_LOCK_DESTROYED) {
      context_.skip(Problem::kUnknownRecord);
    } else {
      // Its begin may be missing without any mistake: a pause leaves that out.
      end_wait(record.address,
               record.step == TL_IMPL_LOCK_FAILED      ? LockAction::kFailedWait
               : record.step == TL_IMPL_LOCK_TIMED_OUT ? LockAction::kTimedOutWait
                                                       : LockAction::kWait,
               time_ns);
    }
    return true;
  }

  LockNames::Entry* name = names_.find(record.lock);
  if (name == nullptr) return false;
  const bool is_shared =
      record.step == TL_IMPL_LOCK_WAIT_SHARED || record.step == TL_IMPL_LOCK_ACQUIRED_SHARED;
  Open opened{{track_, names_.id_of(record.lock, *name), record.address, LockAction::kWait, time_ns,
               time_ns, is_shared},
              name};
  if (record.step == TL_IMPL_LOCK_ACQUIRED || record.step == TL_IMPL_LOCK_ACQUIRED_SHARED) {
    end_wait(record.address, LockAction::kWait, time_ns);
    hold(opened);
  } else if (record.step == TL_IMPL_CONDITION_NOTIFY) {
    opened.event.action = LockAction::kNotify;
    context_.sink.add_lock_event(opened.event);
  } else {
    if (wait_) emit(*wait_, time_ns, false);
    wait_ = opened;
  }
  return true;
}

bool LockRecords::add(const TlLockHoldRecord& record, Nanos time_ns) {
  last_ns_ = time_ns = std::max(time_ns, last_ns_);
  LockNames::Entry* name = names_.find(record.lock);
  if (name == nullptr) return false;
  const Nanos start_ns =
      std::min(context_.clock.to_ns(record.start_ticks).value_or(time_ns), time_ns);
  end_hold(hold({{track_, names_.id_of(record.lock, *name), record.address, LockAction::kHold,
                  start_ns, time_ns, record.is_shared != 0},
                 name}),
           time_ns, true);
  return true;
}

void LockRecords::end_wait(std::uint64_t address, LockAction outcome, Nanos time_ns) {
  if (!wait_ || wait_->event.address != address) return;
  wait_->event.action = outcome;
  emit(*wait_, time_ns, true);
  wait_.reset();
}

LockRecords::Row& LockRecords::hold(Open opened) {
  const auto is_free = [&](const Row& row) {
    return !row.held && row.end_ns <= opened.event.start_ns;
  };
  auto row = std::ranges::find_if(rows_, is_free);
  if (row == rows_.end() && rows_.size() == kMaxHolds) {
    cut(opened.event.start_ns = last_ns_);
    row = rows_.begin();
  }
  if (row == rows_.end()) row = rows_.emplace(row);
  opened.event.action = LockAction::kHold;
  opened.event.row = static_cast<std::uint32_t>(row - rows_.begin()) + 1;
  row->held = opened;
  return *row;
}

void LockRecords::end_hold(Row& row, Nanos time_ns, bool finished) {
  if (!row.held) return;
  emit(*row.held, time_ns, finished);
  row = {std::nullopt, time_ns};
}

// Of a recursive lock's holds, the latest ends first.
bool LockRecords::release(std::uint64_t address, Nanos time_ns) {
  Row* latest = nullptr;
  Nanos latest_ns = -kMaxTime;
  for (Row& row : rows_) {
    if (!row.held || row.held->event.address != address || row.held->event.start_ns < latest_ns)
      continue;
    latest = &row;
    latest_ns = row.held->event.start_ns;
  }
  if (latest != nullptr) end_hold(*latest, time_ns, true);
  return latest != nullptr;
}

void LockRecords::cut(Nanos time_ns) {
  last_ns_ = time_ns = std::max(time_ns, last_ns_);
  if (wait_) emit(*wait_, time_ns, false);
  for (Row& row : rows_) end_hold(row, time_ns, false);
  wait_.reset();
  was_cut_ = true;
}

void LockRecords::tell_open() const {
  const auto tell = [&](std::optional<Open> copy) {
    if (copy) emit(*copy, kMaxTime, false);
  };
  tell(wait_);
  for (const Row& row : rows_) tell(row.held);
}

void LockRecords::emit(Open& open, Nanos end_ns, bool finished) const {
  open.event.end_ns = end_ns;
  open.event.finished = finished;
  if (!finished || end_ns - open.event.start_ns >= open.name->min_ns)
    context_.sink.add_lock_event(open.event);
}

}  // namespace tickline::record

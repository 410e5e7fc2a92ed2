#pragma once

#include "record/decode/process_context.hpp"

namespace tickline::record {

// The locks of one process, by definition.
class LockNames {
 public:
  struct Entry {
    std::optional<LockId> id;  // Until its first event, the sink does not know it.
    Nanos min_ns = 0;
  };

  explicit LockNames(ProcessContext& context) : context_(context) {}

  // Null on damage. An entry stays where it is.
  Entry* find(std::uint32_t lock);
  LockId id_of(std::uint32_t lock, Entry& entry);

 private:
  ProcessContext& context_;
  std::unordered_map<std::uint32_t, Entry> entries_;
};

// Pairs one thread's lock records into waits and holds.
class LockRecords {
 public:
  LockRecords(ProcessContext& context, LockNames& names, TrackId track)
      : context_(context), names_(names), track_(track) {}

  // Returns false on damage.
  bool add(const TlLockRecord& record, Nanos time_ns);
  bool add(const TlLockHoldRecord& record, Nanos time_ns);
  // Whatever is open may have ended unseen: it is kept as unfinished, up to this time.
  void cut(Nanos time_ns);
  // See HoldingSink::poll().
  void tell_open() const;

 private:
  struct Open {
    LockEvent event;
    const LockNames::Entry* name;
  };
  // Its holds do not overlap.
  struct Row {
    std::optional<Open> held;
    Nanos end_ns = -kMaxTime;  // Of the last that has ended.
  };

  void end_wait(std::uint64_t address, LockAction outcome, Nanos time_ns);
  bool release(std::uint64_t address, Nanos time_ns);
  Row& hold(Open opened);
  void end_hold(Row& row, Nanos time_ns, bool finished);
  void emit(Open& open, Nanos end_ns, bool finished) const;

  ProcessContext& context_;
  LockNames& names_;
  TrackId track_;
  std::optional<Open> wait_;
  std::vector<Row> rows_;  // By number, less 1.
  Nanos last_ns_ = -kMaxTime;
  bool was_cut_ = false;
};

}  // namespace tickline::record

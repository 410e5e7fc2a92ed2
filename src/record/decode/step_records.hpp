#pragma once

#include "record/decode/process_context.hpp"
#include "record/decode/signal_log.hpp"
#include "wire/step_records.h"

namespace tickline::record {

// Puts the steps of one process together. A step's begin, attributes and end may come from several
// threads and so in any order: it goes to the sink once all before its end is in.
class StepRecords {
 public:
  explicit StepRecords(ProcessContext& context) : context_(context) {}

  // Returns false on damage.
  bool decode(std::uint32_t type, std::span<const std::uint64_t> payload, TrackId thread,
              const std::string& tid, Nanos time_ns);
  void end_thread(TrackId thread);
  // No record before this time is still to come.
  void settle(Nanos time_ns);
  // Those that are still open are kept as unfinished.
  void finish(Nanos time_ns);
  // See HoldingSink::poll().
  void tell_open();

 private:
  using Words = std::span<const std::uint64_t>;

  // The track for the steps that began on one thread.
  struct Home {
    TrackId thread;
    TrackId track;
    std::size_t users = 1;  // The thread, and its pending steps.
    Nanos end_ns = -kMaxTime;
  };
  struct Pending {
    Step step;
    Home* home = nullptr;  // Null until its begin is in.
    std::optional<TlStepEndRecord> end;
    Nanos last_record_ns = -kMaxTime;
    std::vector<std::uint64_t> attribute_words;
    std::vector<std::uint64_t> objects;
  };
  using PendingSteps = std::unordered_map<StepId, Pending>;

  bool begin(Words payload, TrackId thread, const std::string& tid, Nanos time_ns);
  bool end(Words payload, Nanos time_ns);
  bool add_attributes(Words payload, Nanos time_ns);
  bool add_object(Words payload, Nanos time_ns);
  bool add_probe(Words payload);

  Home& home_of(TrackId thread, const std::string& tid);
  void leave(Home& home);
  Pending& touch(StepId id, Nanos time_ns, bool is_begin = false);
  void emit(Step step, Home& home, Words attributes);
  // Passes it on as it is, and forgets it. Without an end, it was last seen at this time.
  void release(PendingSteps::iterator entry, Nanos time_ns);
  void conclude(Pending& pending, const TlStepEndRecord& end);
  void release_due(Nanos time_ns, bool drops_orphans);
  void make_room(Nanos time_ns);
  std::size_t held_bytes() const;

  ProcessContext& context_;
  std::unordered_map<TrackId, Home> homes_;  // By thread.
  PendingSteps pending_;
  std::vector<StepId> due_;      // Those that have ended, or whose begin was not in.
  std::size_t extra_words_ = 0;  // Of the pending steps' attributes and objects.
  SignalLog signals_;
  std::vector<Attribute> attributes_;
};

}  // namespace tickline::record

#pragma once

// The hitches, underruns and slow transactions of several saved files, by cause.

#include "model/trigger.hpp"
#include "reports/why/answers.hpp"

namespace tickline::reports {

struct SavedHitch {
  std::size_t file = 0;
  TriggerKind of = TriggerKind::kFrame;
  std::string name;    // Of its set, loop or transaction.
  Nanos start_ns = 0;  // In its file.
  Nanos duration_ns = 0;
  std::optional<std::int64_t> index;
  TraceId trace;

  std::string title;  // Of its first cause, which is its group's.
  std::string verdict;
  std::optional<analysis::Cause> cause;
  Nanos excess_ns = 0;

  // With its name and duration, these tell it in every file that has it.
  std::string process;
  Nanos own_start_ns = 0;  // On its process's clock.
  Nanos margin_ns = 0;     // To the nearer end of its file.
};

struct SavedGroup {
  Nanos excess_ns = 0;
  std::vector<SavedHitch> hitches;  // Longest first.
};

class SavedHitches {
 public:
  // What happened while triggers were held off is only counted.
  void add(store::Reader& reader, std::size_t file, const WhyFindings& frames);
  void add(store::Reader& reader, std::size_t file, const UnderrunFindings& loops);
  void add_transactions(store::Reader& reader, std::size_t file,
                        const std::vector<Trigger>& triggers);

  struct Survey {
    std::vector<SavedGroup> groups;  // By their excess, largest first.
    std::int64_t hitches = 0;
    std::int64_t repeats = 0;  // Sightings after the first.
    std::int64_t held = 0;
    std::int64_t unexamined = 0;  // This one may count a hitch twice.
  };
  Survey survey();

 private:
  void place(store::Reader& reader, const std::vector<Trigger>& holds, ProcessId process,
             SavedHitch hitch);

  std::vector<SavedHitch> hitches_;
  std::vector<SavedHitch> held_;
  std::int64_t unexamined_ = 0;
};

}  // namespace tickline::reports

#pragma once

#include <map>

#include "record/decode/process_context.hpp"

namespace tickline::record {

// Turns one process's loop records, which come in the order of their calls, into cycles.
class Loops {
 public:
  explicit Loops(ProcessContext& context) : context_(context) {}

  void add(const TlLoopRecord& record, TrackId track, Nanos time_ns);
  void finish();

 private:
  struct Known {
    LoopId id{};
    PlotId intervals{};
    std::optional<LoopEvent> cycle;  // It waits for the end of its work.
    std::optional<Nanos> last_wake_ns;
    bool is_cold = true;
  };
  // The loops of one name and instance. Only wake-ups tell them apart.
  struct Family {
    std::map<SiteId, Known> loops;
    Known* latest = nullptr;
    bool is_offline = false;
    std::string name;
    SiteId first_site{};
    std::vector<LoopEvent> early_events;  // They came before any wake-up.
  };

  Family* family_of(const TlLoopRecord& record, SiteId site);
  Known& loop_of(Family& family, SiteId site, std::uint64_t instance);
  void wake(Family& family, Known& loop, const TlLoopRecord& record, LoopEvent cycle);
  void end_work(Family& family, TrackId track, Nanos time_ns);
  void set_state(Family& family, std::int64_t state);
  void emit_cycle(Known& loop);

  ProcessContext& context_;
  std::map<std::string, std::map<std::uint64_t, Family>, std::less<>> families_;
  std::size_t family_count_ = 0;
};

}  // namespace tickline::record

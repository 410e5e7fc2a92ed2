#include "analysis/cycles/cycles.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>

#include "analysis/cycles/live.hpp"

namespace tickline::analysis {
namespace {

__extension__ using Wide = __int128;

constexpr int kSteadyCyclesToWarmUp = 2;
constexpr int kMaxWarmUpCycles = 10;
constexpr std::size_t kMaxCallsInPass = 1024;
constexpr Nanos kOverheadsInBuffer = 32;

// Compares a time with a fraction of a period, exactly.
auto compare(Nanos time_ns, int numerator, int denominator, Nanos period_ns) {
  return Wide{time_ns} * denominator <=> Wide{period_ns} * numerator;
}

// Each call's period is rounded to a nanosecond.
bool have_one_period(const Pass& a, const Pass& b) {
  return std::abs(a.period_ns - b.period_ns) <= Nanos{kMaxCallsInPass};
}

// Android's rules for the warm-up, underruns and overruns.
class Judge {
 public:
  void start_cold() { *this = Judge(); }

  // The missing cycles may hold an underrun, and a part of the warm-up.
  void lose_track() {
    is_excused_ = true;
    steady_cycles_ = 0;
    is_warm_up_whole_ = false;
  }

  void classify(Cycle& cycle) {
    const auto against = [&](int numerator, int denominator) {
      return compare(cycle.duration_ns, numerator, denominator, cycle.period_ns);
    };
    const bool is_late = cycle.duration_ns > underrun_limit_ns(cycle.period_ns);
    const bool is_early = against(1, 2) < 0;
    const Pass& working = cycle.working_pass();
    cycle.usual_work_ns = usual_work_ns_;
    // A larger block is more work.
    if (usual_period_ns_ != 0 && usual_period_ns_ != working.period_ns) {
      cycle.usual_work_ns =
          static_cast<Nanos>(Wide{usual_work_ns_} * working.period_ns / usual_period_ns_);
    }
    if (!is_late && !is_early) {
      usual_work_ns_ = std::min(working.work_ns, working.period_ns);
      usual_period_ns_ = working.period_ns;
    }

    if (!is_warm_) {
      warm_up_ns_ = saturating_add(warm_up_ns_, cycle.duration_ns);
      steady_cycles_ = against(3, 4) >= 0 && against(5, 4) <= 0 ? steady_cycles_ + 1 : 0;
      is_warm_ = ++warm_up_cycles_ == kMaxWarmUpCycles || steady_cycles_ == kSteadyCyclesToWarmUp;
      cycle.kind = CycleClass::kWarmUp;
      if (!is_warm_) return;
      if (is_warm_up_whole_) cycle.warm_up_ns = warm_up_ns_;
    }
    const bool is_excused = std::exchange(is_excused_, is_late);
    cycle.kind = is_late      ? CycleClass::kUnderrun
                 : !is_early  ? CycleClass::kOnTime
                 : is_excused ? CycleClass::kExcused
                              : CycleClass::kOverrun;
    if (is_late) cycle.cause = cause_of_lateness(cycle);
  }

 private:
  bool is_warm_ = false;
  bool is_excused_ = true;
  bool is_warm_up_whole_ = true;
  int warm_up_cycles_ = 0;
  int steady_cycles_ = 0;
  Nanos warm_up_ns_ = 0;
  Nanos usual_work_ns_ = 0;
  Nanos usual_period_ns_ = 0;
};

// Gathers calls into passes, and measures each pass against the one before.
template <typename Gaps>
class CycleMaker {
 public:
  CycleMaker(Gaps gaps, bool counts_ends, std::function<void(const Cycle&)> visit)
      : gaps_(std::move(gaps)), counts_ends_(counts_ends), visit_(std::move(visit)) {}

  // No later cycle starts before this.
  Nanos settled_ns() const { return next_index_ == 0 ? INT64_MIN : previous_.wake_ns; }

  void add(const LoopEvent& call) {
    if (!calls_.empty() && !continues_pass(call)) finish_pass();
    if (calls_.empty()) pass_ = {call.track, call.start_ns, call.start_ns};
    // After a gap, the end may be that of a later call.
    const bool has_end = call.has_end && !gaps_.touch(call.start_ns, call.end_ns);
    pass_.end_ns = pass_.end_ns && has_end ? std::optional(call.end_ns) : std::nullopt;
    pass_.work_ns = pass_.end_ns ? saturating_add(pass_.work_ns, call.end_ns - call.start_ns) : 0;
    pass_.period_ns = saturating_add(pass_.period_ns, call.value_ns);
    pass_.longest_period_ns = std::max(pass_.longest_period_ns, call.value_ns);
    calls_.push_back(call);
    calls_.back().has_end = has_end;
    last_end_ns_ = call.end_ns;
  }

  void finish_pass() {
    if (calls_.empty()) return;
    Cycle cycle{next_index_, pass_, next_index_ == 0 ? pass_ : previous_, calls_};
    cycle.start_ns = pass_.wake_ns;
    cycle.period_ns = pass_.period_ns;
    if (pass_.period_ns == 0) {
      cycle.kind = CycleClass::kOffline;
    } else if (is_cold()) {
      judge_.start_cold();
    } else if (gaps_.touch(previous_.wake_ns, counts_ends_ ? last_end_ns_ : pass_.wake_ns)) {
      measure(cycle);
      cycle.kind = CycleClass::kUnknown;
      judge_.lose_track();
    } else {
      measure(cycle);
      judge_.classify(cycle);
    }
    visit_(cycle);
    is_buffer_steady_ = have_one_period(pass_, previous_);
    previous_ = pass_;
    calls_.clear();
    ++next_index_;
  }

 private:
  bool is_cold() const { return previous_.period_ns == 0 || calls_.front().is_cold; }

  // Whether a host has split one buffer, and this call is for its next part. It never is in a loop
  // whose period is constant.
  bool continues_pass(const LoopEvent& call) const {
    const LoopEvent& last = calls_.back();
    const bool is_full = have_one_period(pass_, previous_);
    if (is_full && is_buffer_steady_) return false;
    if (calls_.size() == 1 && call.value_ns == last.value_ns && (is_full || is_cold()))
      return false;
    if (call.is_cold || call.value_ns == 0 || last.value_ns == 0) return false;
    if (calls_.size() == kMaxCallsInPass || gaps_.touch(last.start_ns, call.start_ns)) return false;
    // A part comes before the last one was used up. After a tiny part the host's overhead hides
    // that.
    const Nanos after_ns = call.start_ns - last.start_ns;
    return compare(after_ns, 9, 10, last.value_ns) < 0 ||
           after_ns < std::max(pass_.period_ns, previous_.period_ns) / kOverheadsInBuffer;
  }

  void measure(Cycle& cycle) const {
    const Nanos interval_ns = pass_.wake_ns - previous_.wake_ns;
    cycle.start_ns = previous_.wake_ns;
    cycle.duration_ns = interval_ns;
    if (counts_ends_ && pass_.end_ns && previous_.end_ns) {
      cycle.is_between_ends = true;
      cycle.start_ns = *previous_.end_ns;
      cycle.duration_ns =
          std::max<Nanos>(saturating_add(interval_ns, pass_.work_ns - previous_.work_ns), 0);
    }
    // Where the period changes, any time between the two is right. The calls that catch up after a
    // stall are one long pass, whose sum must not excuse that stall.
    const Nanos low_ns = std::min(previous_.period_ns, pass_.period_ns);
    const bool may_catch_up = compare(interval_ns, 5, 4, previous_.period_ns) > 0;
    const Nanos high_ns =
        std::max(previous_.period_ns, may_catch_up ? pass_.longest_period_ns : pass_.period_ns);
    cycle.period_ns = std::clamp(cycle.duration_ns, low_ns, high_ns);
    cycle.jitter_ns = std::abs(interval_ns - std::clamp(interval_ns, low_ns, high_ns));
  }

  Gaps gaps_;
  bool counts_ends_;  // A zone's cycles run from start to start.
  std::function<void(const Cycle&)> visit_;
  Judge judge_;
  std::vector<LoopEvent> calls_;
  Nanos last_end_ns_ = 0;
  Pass pass_;
  Pass previous_;
  bool is_buffer_steady_ = false;  // The last two passes had one period.
  std::int64_t next_index_ = 0;
};

}  // namespace

Nanos underrun_limit_ns(Nanos period_ns) {
  return saturating_add(period_ns, period_ns / 4 * 3 + period_ns % 4 * 3 / 4);
}

// The excess is extra work or extra time between the calls. The larger part names the cause.
UnderrunCause cause_of_lateness(const Cycle& cycle) {
  const Pass& working = cycle.working_pass();
  if (!working.end_ns) return UnderrunCause::kUnknown;
  return working.work_ns - cycle.usual_work_ns > (cycle.duration_ns - cycle.period_ns) / 2
             ? UnderrunCause::kRanLong
             : UnderrunCause::kCalledLate;
}

const char* class_name(CycleClass kind) {
  constexpr std::array kNames{"cold_start", "offline", "unknown",  "warmup",
                              "on_time",    "excused", "underrun", "overrun"};
  return kNames.at(raw(kind));
}

const char* cause_name(UnderrunCause cause) {
  constexpr std::array kNames{"unknown", "ran_long", "called_late"};
  return kNames.at(raw(cause));
}

std::function<void(const LoopEvent&)> judge_live(std::function<bool(Nanos, Nanos)> touches_gap,
                                                 std::function<void(const Cycle&)> visit) {
  struct Gaps {
    std::function<bool(Nanos, Nanos)> touch;
  };
  return [maker = CycleMaker(Gaps{std::move(touches_gap)}, true, std::move(visit))](
             const LoopEvent& call) mutable { maker.add(call); };
}

void for_each_cycle(store::Reader& reader, const LoopSource& source, const CycleVisitor& visit,
                    Nanos to_ns) {
  CycleMaker maker(LoopGaps(reader, source), source.loop.has_value(), std::cref(visit.cycle));
  read_loop(reader, source, [&](const LoopEvent& event) {
    if (event.step == LoopStep::kCycle) {
      maker.add(event);
    } else if (visit.report) {
      visit.report(event);
    }
    return maker.settled_ns() < to_ns;
  });
  if (maker.settled_ns() < to_ns) maker.finish_pass();
}

}  // namespace tickline::analysis

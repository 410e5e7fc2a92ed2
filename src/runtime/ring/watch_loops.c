// Underruns, by the rules of docs/cycles.md.

#include "runtime/definitions.h"
#include "runtime/ring/candidates.h"
#include "runtime/ring/watch.h"

enum { kMaxLoops = 256, kSteadyCycles = 2, kLongestWarmUp = 10 };

typedef struct Loop {
  uint32_t site;  // 0 in the entry that holds the state of all loops of this name and instance.
  uint32_t name;
  uint64_t instance;
  int64_t used_ns;
  int64_t period_ns;  // Of the cycle that began then. 0 if there is none.
  uint32_t warm_up_cycles;
  uint32_t steady_cycles;
  bool is_offline;
} Loop;

static Loop loops[kMaxLoops];
static size_t loop_count;

static void cool(Loop* loop) {
  loop->period_ns = 0;
  loop->warm_up_cycles = loop->steady_cycles = 0;
}

// A new one takes the place of the one that has rested longest.
static Loop* find_or_add(uint32_t site, const TlLoopRecord* record) {
  const uint32_t state_name = site == 0 ? tl_rt_site_of_name(record->site) : 0;
  Loop* oldest = loops;
  for (Loop* loop = loops; loop != loops + loop_count; ++loop) {
    if (loop->site == site && loop->instance == record->instance &&
        (site != 0 || loop->name == state_name)) {
      return loop;
    }
    if (loop->used_ns < oldest->used_ns) oldest = loop;
  }
  Loop added = {site, tl_rt_site_of_name(record->site), record->instance, record->time_ns};
  for (const Loop* kin = loops; kin != loops + loop_count; ++kin) {
    if (kin->name == added.name && kin->instance == added.instance)
      added.is_offline = kin->is_offline;
  }
  Loop* place = loop_count < kMaxLoops ? &loops[loop_count++] : oldest;
  *place = added;
  return place;
}

static void set_state(const TlLoopRecord* record) {
  const Loop state = *find_or_add(0, record);
  const bool is_off = record->value == TL_LOOP_OFF;
  const bool is_offline = is_off ? state.is_offline : record->value == TL_LOOP_OFFLINE;
  if (!is_off && is_offline == state.is_offline) return;
  for (Loop* loop = loops; loop != loops + loop_count; ++loop) {
    if (loop->name != state.name || loop->instance != state.instance) continue;
    loop->is_offline = is_offline;
    cool(loop);
  }
}

static void add_underrun(const TlLoopRecord* record, int64_t cycle_ns, int64_t period_ns) {
  tl_rt_add_candidate((TlCandidate){.record = {.kind = kTlTriggerUnderrun,
                                               .time_ns = record->time_ns,
                                               .duration_ns = cycle_ns,
                                               .limit_ns = period_ns},
                                    .name = record->site});
}

static int64_t period_of(const TlLoopRecord* record) {
  if (record->step == TL_IMPL_LOOP_WAKE) return record->value;
  const double period_ns = (double)record->value * 1e9 / record->sample_rate_hz;
  return period_ns > 0 && period_ns < 1e18 ? (int64_t)period_ns : 0;
}

static void wake(Loop* loop, const TlLoopRecord* record) {
  const int64_t cycle_ns = record->time_ns - loop->used_ns;
  if (cycle_ns < 0) return cool(loop);  // It has moved to a thread that was drained first.
  if (loop->period_ns > 0) {
    const double share = (double)cycle_ns / (double)loop->period_ns;
    if (loop->steady_cycles < kSteadyCycles && loop->warm_up_cycles < kLongestWarmUp) {
      ++loop->warm_up_cycles;
      loop->steady_cycles = share >= 0.75 && share <= 1.25 ? loop->steady_cycles + 1 : 0;
    } else if (share > 1.75) {
      add_underrun(record, cycle_ns, loop->period_ns);
    }
  }
  loop->used_ns = record->time_ns;
  loop->period_ns = loop->is_offline ? 0 : period_of(record);
}

void tl_rt_start_watching_loops(void) {
  loop_count = 0;
}

void tl_rt_watch_loop(const TlLoopRecord* record) {
  if (record->step <= TL_IMPL_LOOP_WAKE_FOR_FRAMES) wake(find_or_add(record->site, record), record);
  if (record->step == TL_IMPL_LOOP_STATE) set_state(record);
  if (record->step == TL_IMPL_LOOP_UNDERRUN) add_underrun(record, 0, 0);
}

void tl_rt_cool_loops(void) {
  for (size_t index = 0; index < loop_count; ++index) loops[index].period_ns = 0;
}

#include "runtime/remote/drain.h"

#include "runtime/definitions.h"
#include "runtime/process.h"
#include "runtime/remote/chunk_scan.h"
#include "runtime/remote/outbox.h"

enum {
  kSkewTicks = 1 << 24,  // The counters of two cores may differ a little.
  kLeastTellingNs = 1000000,
};
// Longer than one drain takes.
static const uint64_t kLookAheadTicks = UINT64_C(1) << 36;

typedef struct Moment {
  TlReading reading;
  int64_t system_ns;
  uint64_t identity;
} Moment;

static struct Drain {
  uint64_t clock_count;
  Moment first;  // These two are of the current clock.
  Moment latest;
  int64_t wall_offset_ns;
  bool is_clock_told;
  TlReading drained;  // When all was last taken.
  uint32_t next_stat;
} drain;

// The tightest of a few tries, since any one may be interrupted.
static TlReading read_clocks(void) {
  if (tl_rt_process.clock != kTlClockCounter) {
    const int64_t time_ns = tl_rt_monotonic_ns();
    return (TlReading){(uint64_t)time_ns, time_ns};
  }
  TlReading best = {0, 0};
  uint64_t best_ticks = UINT64_MAX;
  for (int attempt = 0; attempt < 4; ++attempt) {
    const uint64_t before = tl_rt_ticks();
    const int64_t time_ns = tl_rt_monotonic_ns();
    const uint64_t took_ticks = tl_rt_ticks() - before;
    if (took_ticks > best_ticks) continue;
    best = (TlReading){before + took_ticks / 2, time_ns};
    best_ticks = took_ticks;
  }
  return best;
}

static Moment read_moment(void) {
  Moment now;
  // Twice is enough: a suspend between the reads does not come again at once.
  for (int attempt = 0; attempt < 2; ++attempt) {
    now.identity = tl_rt_clock_identity();
    now.reading = read_clocks();
    now.system_ns = tl_rt_system_ns();
    if (tl_rt_clock_identity() == now.identity) break;
  }
  return now;
}

static void start_clock(Moment first) {
  ++drain.clock_count;
  drain.first = drain.latest = first;
  drain.drained = first.reading;
  drain.wall_offset_ns = tl_rt_unix_ns() - tl_rt_monotonic_ns();
  drain.is_clock_told = false;
}

static bool tell_clock(void) {
  if (drain.is_clock_told) return true;
  if (!tl_rt_outbox_has_room()) return false;
  TlPacketWriter packet = tl_rt_outbox_begin(kTlPacketClock);
  tl_rt_put_number(&packet, drain.clock_count);
  tl_rt_put_number(&packet, drain.first.identity);
  tl_rt_put_signed(&packet, drain.wall_offset_ns);
  tl_rt_put_number(&packet, drain.first.reading.ticks);
  tl_rt_put_signed(&packet, drain.first.reading.time_ns);
  tl_rt_outbox_end(&packet);
  return drain.is_clock_told = true;
}

// The ticks in which the machine was awake between the latest moment and this one. A counter may
// stand still in a suspend, run on, or start again.
static uint64_t awake_ticks(const Moment* now) {
  const uint64_t counted = now->reading.ticks - drain.latest.reading.ticks;
  const int64_t awake_ns = now->system_ns - drain.latest.system_ns;
  const int64_t known_ns = drain.latest.system_ns - drain.first.system_ns;
  if (tl_rt_process.clock != kTlClockCounter) return (uint64_t)awake_ns;
  if (known_ns < kLeastTellingNs) return counted < kLookAheadTicks ? counted : 0;
  const double expected = (double)(drain.latest.reading.ticks - drain.first.reading.ticks) /
                          (double)known_ns * (double)awake_ns;
  return (double)counted <= 1.01 * expected ? counted : (uint64_t)expected;
}

// The suspend came at some time since the latest moment. Where the ticks do not tell on which side
// an event lies, it goes to the new clock: a device is idle before it sleeps, and busy after.
static void change_clock(const Moment* now) {
  const int64_t awake_ns = now->system_ns - drain.latest.system_ns;
  const uint64_t ticks = awake_ticks(now);
  const uint64_t first_ticks = now->reading.ticks > ticks ? now->reading.ticks - ticks : 0;
  const TlBatchFrame frame = {
      .from = drain.drained,
      .to = {drain.latest.reading.ticks + ticks, drain.latest.reading.time_ns + awake_ns},
      .least_ticks = drain.first.reading.ticks,
      .left_from_ticks = first_ticks,
      .left_length_ticks = ticks + kLookAheadTicks,
      .must_finish = true,
  };
  tell_clock();  // If there is no room for it, there is none for its batches either.
  tl_rt_scan_chunks();
  tl_rt_take_chunks(&frame);
  tl_rt_end_batch(&frame, NULL);
  const double kept_share =
      ticks == 0 ? 0 : (double)(now->reading.ticks - first_ticks) / (double)ticks;
  const int64_t back_ns = (int64_t)((double)awake_ns * kept_share);
  start_clock((Moment){
      {first_ticks, now->reading.time_ns - back_ns}, now->system_ns - back_ns, now->identity});
  drain.latest = *now;
}

// Returns false if the clock is a new one.
static bool follow_clock(Moment* now) {
  const TlReading* latest = &drain.latest.reading;
  if (now->identity != drain.latest.identity || now->reading.ticks + kSkewTicks < latest->ticks ||
      now->reading.time_ns < latest->time_ns) {
    change_clock(now);
    return false;
  }
  if (now->reading.ticks < latest->ticks) now->reading.ticks = latest->ticks;
  drain.latest = *now;
  return true;
}

bool tl_rt_start_drain(const TlSegment* segment, size_t batch_bytes) {
  if (!tl_rt_outbox_start(tl_rt_process.settings.remote.ring.keep_bytes) ||
      !tl_rt_start_scans(segment))
    return false;
  tl_rt_start_batches(batch_bytes);
  drain = (struct Drain){.next_stat = kTlFirstDefinition};
  start_clock(read_moment());
  return true;
}

TlDrained tl_rt_drain(void) {
  Moment before = read_moment();
  follow_clock(&before);
  TlDrained result = {tl_rt_scan_chunks(), false};
  // This reading passes all that the scan found.
  Moment after = read_moment();
  if (!follow_clock(&after) || !tell_clock()) return result;
  const TlBatchFrame frame = {
      .from = drain.drained, .to = after.reading, .least_ticks = drain.first.reading.ticks};
  result.has_all = tl_rt_take_chunks(&frame);
  tl_rt_end_batch(&frame, result.has_all ? &before.reading.time_ns : NULL);
  if (result.has_all) drain.drained = before.reading;
  return result;
}

static void tell_last_stat(uint32_t id, TlStatState* state) {
  _Static_assert(sizeof(TlStatValue) % 8 == 0, "it is sent as words");
  if (__atomic_load_n(&state->is_listed, __ATOMIC_RELAXED) == 0) return;
  TlPacketWriter packet = tl_rt_outbox_begin(kTlPacketLastStat);
  tl_rt_put_number(&packet, id);
  for (size_t word = 0; word < sizeof(TlStatValue) / 8; ++word)
    tl_rt_put_number(&packet, __atomic_load_n((uint64_t*)&state->value + word, __ATOMIC_RELAXED));
  tl_rt_outbox_end(&packet);
}

bool tl_rt_drain_end(void) {
  while ((uint64_t)drain.next_stat * kTlDefinitionUnitBytes <
         tl_rt_process.segment.layout.arena_bytes) {
    TlDefinition* entry = tl_rt_definition(drain.next_stat);
    const uint32_t extent = __atomic_load_n(&entry->extent, __ATOMIC_ACQUIRE);
    if (extent == 0) break;
    if (!tl_rt_outbox_has_room()) return false;
    if ((extent & kTlDefinitionReady) != 0 && entry->kind == kTlDefineStat)
      tell_last_stat(drain.next_stat, (TlStatState*)(entry + 1));
    drain.next_stat += extent >> 1;
  }
  if (!tl_rt_outbox_has_room()) return false;
  const TlTotals* totals = tl_rt_totals();
  TlPacketWriter packet = tl_rt_outbox_begin(kTlPacketEnd);
  tl_rt_put_number(&packet, tl_rt_batched_events());
  tl_rt_put_number(&packet, drain.latest.reading.ticks);
  tl_rt_put_signed(&packet, drain.latest.reading.time_ns);
  for (TlDropReason reason = 0; reason < kTlDropReasons; ++reason) {
    const uint64_t dropped = __atomic_load_n(&totals->dropped_events[reason], __ATOMIC_RELAXED);
    const uint64_t told = tl_rt_told_drops(reason);
    tl_rt_put_number(&packet, dropped > told ? dropped - told : 0);
  }
  tl_rt_put_number(&packet, __atomic_load_n(&totals->first_drop_ticks, __ATOMIC_RELAXED));
  tl_rt_put_number(&packet, __atomic_load_n(&totals->last_drop_ticks, __ATOMIC_RELAXED));
  tl_rt_put_number(&packet, __atomic_load_n(&totals->paused_ticks, __ATOMIC_RELAXED));
  tl_rt_put_number(&packet, __atomic_load_n(&totals->unmatched_ends, __ATOMIC_RELAXED));
  tl_rt_outbox_end(&packet);
  return true;
}

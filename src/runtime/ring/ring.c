#include "runtime/ring/ring.h"

#include <string.h>

#include "runtime/definitions.h"
#include "runtime/late/restated.h"
#include "runtime/platform/thread_local.h"
#include "runtime/process.h"
#include "runtime/remote/hand_over.h"
#include "runtime/remote/outbox.h"
#include "runtime/remote/spool.h"
#include "runtime/ring/candidates.h"
#include "runtime/ring/watch.h"
#include "runtime/triggers.h"

static const int64_t kNever = INT64_MIN;
// A program that records faster than the sender packs is never drained to the end.
static const int64_t kLongestOverrunNs = 2000000000;
static const int64_t kCrashPatienceNs = 3000000000;
// One crash often raises a second signal, and some programs handle faults as a matter of course.
static const int64_t kRestAfterCrashNs = 10000000000;
enum { kCrashPollNs = 2000000 };

static struct Ring {
  bool is_saving;
  bool is_due;  // The outbox has all that the save needs.
  bool has_crashed;
  int64_t save_start_ns;
  int64_t save_end_ns;
  int64_t rest_end_ns;
  double worst_excess;   // Of the save's triggers.
  uint64_t dated_until;  // The position up to which `newest_ns` has looked.
  int64_t newest_ns;
} ring;
static uint32_t lost_kinds;  // A bit for each.
static uint32_t crashes_saved;
// A thread that crashes inside an event cannot write the reason itself.
static const char* crash_cause;

static const TlRingSettings* settings(void) {
  return &tl_rt_process.settings.remote.ring;
}

static bool is_automatic(uint32_t kind) {
  return kind == kTlTriggerFrame || kind == kTlTriggerUnderrun || kind == kTlTriggerTransaction;
}

static void write_reason(const TlCandidate* candidate) {
  TlThread* thread = tl_rt_this_thread();
  if ((thread->cursor.state & TL_IMPL_THREAD_IS_OURS) != 0) {
    thread->name = tl_rt_define(
        &(TlDefinitionKey){.kind = kTlDefineThreadName, .name = tl_impl_name_of("tickline")});
  }
  char text[kTlMaxTriggerTextBytes + 1] = "";
  const TlDefinition* name = tl_rt_definition(candidate->name);
  if (name != NULL) {
    memcpy(text, tl_rt_definition_text(name),
           name->name_bytes < sizeof text ? name->name_bytes : sizeof text - 1);
  }
  const bool is_crash = candidate->record.kind == kTlTriggerCrash;
  tl_rt_write_trigger(&thread->cursor, candidate->record,
                      is_crash ? __atomic_load_n(&crash_cause, __ATOMIC_RELAXED) : text);
}

// Returns whether it deserves a record.
static bool accept(const TlTriggerRecord* trigger) {
  const bool is_first = !ring.is_saving;
  const bool is_auto = is_automatic(trigger->kind);
  if (is_first) {
    if (is_auto && trigger->time_ns < ring.rest_end_ns) return false;
    ring.is_saving = true;
    ring.save_start_ns = ring.save_end_ns = trigger->time_ns;
    ring.worst_excess = 0;
  }
  // Else a run of hitches, or of calls, would make one endless file.
  if (is_first || (!is_auto && trigger->time_ns < ring.save_start_ns + settings()->keep_ns)) {
    const int64_t end_ns = trigger->time_ns + settings()->after_ns;
    if (end_ns > ring.save_end_ns) ring.save_end_ns = end_ns;
  }
  if (trigger->kind == kTlTriggerCrash) {
    ring.has_crashed = true;
    ring.save_end_ns = trigger->time_ns;
  }
  if (!is_auto) return true;
  const double excess =
      trigger->limit_ns > 0 ? (double)trigger->duration_ns / (double)trigger->limit_ns : 1;
  if (excess <= ring.worst_excess) return false;
  ring.worst_excess = excess;
  return true;
}

void tl_rt_start_ring(void) {
  ring = (struct Ring){.rest_end_ns = kNever, .newest_ns = kNever};
  __atomic_store_n(&lost_kinds, 0, __ATOMIC_RELAXED);
  tl_rt_start_candidates();
  tl_rt_start_watching();
  // A forked child has its parent's budgets and holds.
  tl_rt_ask_to_restate();
  tl_rt_note_hold(kNever, tl_rt_triggers_are_held());
}

// Returns whether it has recorded a reason, which another drain must fetch.
static bool judge_candidates(int64_t drain_ns) {
  for (uint32_t kinds = __atomic_exchange_n(&lost_kinds, 0, __ATOMIC_ACQUIRE); kinds != 0;
       kinds &= kinds - 1) {
    tl_rt_add_candidate(
        (TlCandidate){.record = {.kind = (uint32_t)__builtin_ctz(kinds), .time_ns = drain_ns}});
  }
  bool has_written = false;
  for (TlCandidate candidate; tl_rt_take_candidate(&candidate);) {
    if (!accept(&candidate.record) || candidate.is_recorded) continue;
    write_reason(&candidate);
    has_written = true;
  }
  return has_written;
}

TlDrained tl_rt_drain_into_ring(void) {
  const bool is_held = tl_rt_triggers_are_held();
  const int64_t drain_ns = tl_rt_monotonic_ns();
  TlDrained drained = tl_rt_drain();
  if (drained.has_all) tl_rt_confirm_hold(drain_ns, is_held);
  if (judge_candidates(drain_ns)) drained.has_all = tl_rt_drain().has_all;
  const int64_t end_ns = ring.save_end_ns + (drained.has_all ? 0 : kLongestOverrunNs);
  ring.is_due = ring.is_saving && ((ring.has_crashed && drained.has_all) || drain_ns >= end_ns);
  return drained;
}

// The later of a batch's two readings; kNever for other packets.
static int64_t time_of(const uint8_t* packet) {
  if (packet[0] != kTlPacketBatch) return kNever;
  enum { kFieldsBeforeTime = 3 };
  TlPacketReader fields = tl_rt_read_packet(packet);
  for (int field = 0; field < kFieldsBeforeTime; ++field) tl_rt_take_number(&fields);
  const int64_t from_ns = tl_wire_unzigzag(tl_rt_take_number(&fields));
  tl_rt_take_number(&fields);
  return from_ns + (int64_t)tl_rt_take_number(&fields);
}

// Age counts from the newest batch, so a program that hangs keeps what led up to that.
static void forget_oldest(void) {
  while (ring.dated_until < tl_rt_outbox_tail()) {
    const uint8_t* packet = tl_rt_outbox_at(ring.dated_until);
    if (packet[0] == kTlPacketBatch) ring.newest_ns = time_of(packet);
    ring.dated_until += tl_rt_packet_bytes(packet);
  }
  // The rest is room for the next drain, which also makes the outbox move its bytes rarely.
  const uint64_t most_bytes = settings()->keep_bytes / 8 * 7 - kTlMaxPacketBytes;
  while (tl_rt_outbox_held_bytes() != 0) {
    const bool is_old =
        !ring.is_saving &&
        time_of(tl_rt_outbox_at(tl_rt_outbox_head())) + settings()->keep_ns < ring.newest_ns;
    if (!is_old && tl_rt_outbox_held_bytes() <= most_bytes) return;
    tl_rt_outbox_release(UINT64_MAX, tl_rt_outbox_head() + 1);
  }
}

TlIoResult tl_rt_finish_save(void) {
  if (!ring.is_saving) return kTlIoDone;
  // The program's callback must not run in a process that has crashed.
  tl_rt_mute_hand_over(ring.has_crashed);
  const TlIoResult result = tl_rt_finish_spool_file();
  tl_rt_mute_hand_over(false);
  if (result == kTlIoBusy) return result;
  if (ring.has_crashed) __atomic_fetch_add(&crashes_saved, 1, __ATOMIC_RELEASE);
  ring.is_saving = ring.is_due = ring.has_crashed = false;
  ring.rest_end_ns = ring.save_end_ns + settings()->rest_ns;
  return result;
}

TlIoResult tl_rt_deliver_ring(void) {
  TlIoResult result = ring.is_saving ? tl_rt_write_spool() : kTlIoDone;
  if (result == kTlIoFailed) tl_rt_finish_save();
  if (result == kTlIoDone && ring.is_due) result = tl_rt_finish_save();
  forget_oldest();
  tl_rt_ask_to_restate();
  return result;
}

void tl_rt_note_lost_trigger(TlTriggerKind kind) {
  __atomic_fetch_or(&lost_kinds, 1U << kind, __ATOMIC_RELEASE);
}

// A forked child that has recorded nothing has no ring.
static bool has_ring(void) {
  const uint32_t gate = tl_rt_gate();
  return gate != TL_IMPL_GATE_OFF && (gate & kTlGateUnattached) == 0;
}

void tl_rt_trigger_ring(TlTriggerKind kind, const char* text) {
  if (!has_ring()) return;
  const TlTriggerRecord record = {.kind = kind, .time_ns = kTlTimeOfWord};
  if (!tl_rt_write_trigger(&tl_rt_this_thread()->cursor, record, text))
    tl_rt_note_lost_trigger(kind);
}

// The sender does the work: it has a stack of its own, and holds none of the program's locks.
void tl_rt_save_for_crash(const char* cause) {
  static int64_t last_ns = INT64_MIN;
  static uint32_t awaited;
  if (!has_ring()) return;
  const int64_t now_ns = tl_rt_system_ns();
  const uint32_t saved = __atomic_load_n(&crashes_saved, __ATOMIC_ACQUIRE);
  int64_t start_ns = __atomic_load_n(&last_ns, __ATOMIC_ACQUIRE);
  if (start_ns < now_ns - kRestAfterCrashNs) {
    __atomic_store_n(&awaited, saved + 1, __ATOMIC_RELAXED);
    if (__atomic_compare_exchange_n(&last_ns, &start_ns, now_ns, false, __ATOMIC_ACQ_REL,
                                    __ATOMIC_ACQUIRE)) {
      start_ns = now_ns;
      __atomic_store_n(&crash_cause, cause, __ATOMIC_RELAXED);
      tl_rt_trigger_ring(kTlTriggerCrash, cause);
    }
  }
  // A second thread that crashes meanwhile waits for the same save.
  while (__atomic_load_n(&crashes_saved, __ATOMIC_ACQUIRE) <
             __atomic_load_n(&awaited, __ATOMIC_RELAXED) &&
         tl_rt_system_ns() - start_ns < kCrashPatienceNs) {
    tl_rt_sleep(kCrashPollNs);
  }
}

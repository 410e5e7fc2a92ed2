// The work is done in rounds, under one lock, and a round never waits for the network. The sender
// thread does them by the clock. A thread that flushes or exits does them itself, so nobody has to
// be woken.

#include "runtime/remote/sender.h"

#include "runtime/http/link.h"
#include "runtime/platform/thread_local.h"
#include "runtime/process.h"
#include "runtime/remote/chunk_scan.h"
#include "runtime/remote/connection.h"
#include "runtime/remote/drain.h"
#include "runtime/remote/hand_over.h"
#include "runtime/remote/outbox.h"
#include "runtime/remote/probes.h"
#include "runtime/remote/spool.h"
#include "runtime/ring/ring.h"

enum {
  kNsPerMs = 1000000,
  kShortestPauseNs = 2 * kNsPerMs,
  kFirstPauseNs = 16 * kNsPerMs,
  // What a program that is killed may lose. Each wake-up costs some tens of microseconds.
  kLongestPauseNs = 250 * kNsPerMs,
  kBusyBytesPerDrain = 64 << 10,
  kQuietDrainsBeforeTrim = 16,
  kBatchBytes = 16 << 10,
  kStackBytes = 256 << 10,
  // A flush gives up after this long without progress, and after twice this in any case.
  kPatienceNs = 1000 * kNsPerMs,
  kFlushPollMs = 2,
  // A program that ends before its clock was probed waits for this many, or this long for all but
  // the first.
  kProbesAtExit = 4,
  kProbingAtExitNs = 200 * kNsPerMs,
};

static struct Sender {
  TlMutex mutex;
  int64_t pause_ns;
  int64_t next_drain_ns;
  uint32_t quiet_drains;
  TlIoResult spool_result;
  bool has_backlog;  // The last drain found the outbox full.
  bool wants_old_files;
  bool has_left_recorder;  // It did not answer at the exit, so the spool takes the rest.
  bool has_ended;          // The run's last packet is made.
} sender;
static uint64_t running_pid;  // 0 unless this process has a run.

static const TlRemoteSettings* settings(void) {
  return &tl_rt_process.settings.remote;
}

static bool has_recorder(void) {
  return settings()->host[0] != '\0' && !sender.has_left_recorder;
}

static bool has_spool(void) {
  return settings()->spool_folder[0] != '\0';
}

static bool goes_to_spool(void) {
  return has_spool() && (!has_recorder() || tl_rt_connection_is_away());
}

static void drain(int64_t now_ns) {
  const TlDrained drained = tl_rt_keeps_ring() ? tl_rt_drain_into_ring() : tl_rt_drain();
  sender.has_backlog = !drained.has_all;
  const uint64_t small_pool_bytes = tl_rt_process.settings.buffer_bytes / 16;
  const bool is_busy = drained.has_all && (drained.found_bytes >= kBusyBytesPerDrain ||
                                           drained.found_bytes >= small_pool_bytes);
  sender.pause_ns = is_busy ? sender.pause_ns / 8 : sender.pause_ns + sender.pause_ns / 2;
  if (sender.pause_ns < kShortestPauseNs) sender.pause_ns = kShortestPauseNs;
  if (sender.pause_ns > kLongestPauseNs) sender.pause_ns = kLongestPauseNs;
  sender.next_drain_ns = now_ns + sender.pause_ns;
  sender.quiet_drains = is_busy || sender.has_backlog ? 0 : sender.quiet_drains + 1;
  if (sender.quiet_drains < kQuietDrainsBeforeTrim) return;
  tl_rt_trim_chunks();
  tl_rt_outbox_trim();
}

static void deliver(int64_t now_ns, bool is_urgent) {
  if (has_recorder()) tl_rt_connection_send(now_ns, is_urgent);
  if (!has_spool()) return;
  if (sender.wants_old_files) sender.wants_old_files = tl_rt_hand_over_spool() == kTlIoBusy;
  if (goes_to_spool())
    sender.spool_result = tl_rt_keeps_ring() ? tl_rt_deliver_ring() : tl_rt_write_spool();
}

static void receive(int64_t now_ns) {
  if (!has_recorder()) return;
  tl_rt_connection_receive(now_ns);
  if (has_spool() && tl_rt_connection_is_welcome()) tl_rt_finish_spool_file();
}

// Returns how long to wait before the next.
static int do_round(void) {
  const int64_t now_ns = tl_rt_system_ns();
  receive(now_ns);
  if (has_recorder() && tl_rt_awaits_probe(UINT32_MAX)) tl_rt_connection_send(now_ns, false);
  if (now_ns >= sender.next_drain_ns || (sender.has_backlog && tl_rt_outbox_has_room()))
    drain(now_ns);
  deliver(now_ns, false);
  if (sender.has_backlog && tl_rt_outbox_has_room()) return 0;
  if (sender.spool_result == kTlIoBusy && goes_to_spool()) return kShortestPauseNs / kNsPerMs;
  return (int)((sender.next_drain_ns - now_ns + kNsPerMs - 1) / kNsPerMs);
}

static void look_up_recorder(void) {
  tl_rt_unlock(&sender.mutex);
  const TlAddresses addresses = tl_rt_look_up_addresses(settings()->host, settings()->port);
  tl_rt_lock(&sender.mutex);
  tl_rt_connection_take_addresses(&addresses, tl_rt_system_ns());
}

static void* run_sender(void* unused) {
  tl_rt_this_thread()->cursor.state = TL_IMPL_THREAD_IS_OURS;
  // After the main thread's pthread_exit(), the process ends with its last thread.
  while (!tl_rt_is_last_thread()) {
    tl_rt_lock(&sender.mutex);
    const int wait_ms = sender.has_ended ? kLongestPauseNs / kNsPerMs : do_round();
    if (tl_rt_connection_needs_addresses()) look_up_recorder();
    const TlSocketWait wait = sender.has_ended ? (TlSocketWait){0} : tl_rt_connection_wait();
    tl_rt_unlock(&sender.mutex);
    tl_rt_wait_for_socket(wait, wait_ms);
  }
  return unused;
}

// A stuck disk, or an exit from a signal handler in the middle of a flush, may hold the lock.
static bool lock_patiently(void) {
  return tl_rt_lock_within(&sender.mutex, kPatienceNs);
}

typedef struct Flush {
  bool ends_run;
  bool finishes_file;
  int64_t start_ns;
  int64_t progress_ns;
  uint64_t head;
  bool is_drained;
  uint64_t tail;  // Once it is drained: what must be delivered.
} Flush;

typedef enum FlushResult { kFlushGoesOn, kFlushDone, kFlushFailed } FlushResult;

static FlushResult flush_round(Flush* flush, int64_t now_ns) {
  receive(now_ns);
  if (!flush->is_drained) {
    if (!sender.has_ended) drain(now_ns);
    if (flush->ends_run && !sender.has_backlog) sender.has_ended = tl_rt_drain_end();
    flush->is_drained = flush->ends_run ? sender.has_ended : !sender.has_backlog;
    flush->tail = tl_rt_outbox_tail();
  }
  deliver(now_ns, true);
  if (tl_rt_outbox_head() != flush->head) flush->progress_ns = now_ns;
  flush->head = tl_rt_outbox_head();

  if (goes_to_spool()) {
    if (sender.spool_result == kTlIoFailed) return kFlushFailed;
    if (!flush->is_drained || sender.spool_result == kTlIoBusy) return kFlushGoesOn;
    if (!flush->finishes_file) return kFlushDone;
    const TlIoResult finished =
        tl_rt_keeps_ring() ? tl_rt_finish_save() : tl_rt_finish_spool_file();
    return finished == kTlIoBusy ? kFlushGoesOn : kFlushDone;
  }
  if (!flush->is_drained || flush->head < flush->tail)
    return tl_rt_connection_is_down() ? kFlushFailed : kFlushGoesOn;
  const uint32_t probes = now_ns - flush->start_ns < kProbingAtExitNs ? kProbesAtExit : 1;
  return flush->ends_run && tl_rt_awaits_probe(probes) ? kFlushGoesOn : kFlushDone;
}

static bool flush_rounds(Flush flush) {
  flush.start_ns = flush.progress_ns = tl_rt_system_ns();
  for (bool is_first = true; lock_patiently(); is_first = false) {
    if (is_first) tl_rt_connection_hurry();
    const int64_t now_ns = tl_rt_system_ns();
    const FlushResult result = flush_round(&flush, now_ns);
    const TlSocketWait wait = tl_rt_connection_wait();
    const bool can_go_on = sender.has_backlog && tl_rt_outbox_has_room();
    tl_rt_unlock(&sender.mutex);
    if (result != kFlushGoesOn) return result == kFlushDone;
    if (now_ns - flush.progress_ns > kPatienceNs || now_ns - flush.start_ns > 2LL * kPatienceNs)
      break;
    if (!can_go_on) tl_rt_wait_for_socket(wait, kFlushPollMs);
  }
  return false;
}

// Returns whether the spool now gets what the recorder has not acknowledged.
static bool fall_back_to_spool(void) {
  if (!has_spool() || !lock_patiently()) return false;
  const bool falls_back = !goes_to_spool();
  sender.has_left_recorder = true;
  tl_rt_forget_connection();
  tl_rt_unlock(&sender.mutex);
  return falls_back;
}

static bool flush_uncancelled(Flush flush) {
  if (__atomic_load_n(&running_pid, __ATOMIC_ACQUIRE) != tl_rt_process_id()) return false;
  const TlCallerState caller = tl_rt_shield_caller();
  if (flush.ends_run) {
    tl_rt_stop_hand_over();
    tl_rt_switch_off();
  }
  const bool is_done =
      flush_rounds(flush) || (flush.ends_run && fall_back_to_spool() && flush_rounds(flush));
  tl_rt_restore_caller(caller);
  return is_done;
}

static void end_run(void) {
  if (__atomic_load_n(&running_pid, __ATOMIC_ACQUIRE) == 0) return;
  if (tl_rt_keeps_ring()) {
    // The reason for a save can be recorded only while the process still records.
    tl_rt_stop_hand_over();
    flush_uncancelled((Flush){0});
    if ((settings()->ring.save_on & TL_SAVE_ON_EXIT) != 0) tl_rt_trigger_ring(kTlTriggerExit, "");
  }
  flush_uncancelled((Flush){.ends_run = true, .finishes_file = true});
}

bool tl_rt_start_sender(void) {
  const bool has_small_files =
      has_spool() && !tl_rt_keeps_ring() && settings()->spool_file_bytes / 4 < kBatchBytes;
  if (!tl_rt_start_drain(&tl_rt_process.segment, has_small_files
                                                     ? (size_t)settings()->spool_file_bytes / 4
                                                     : kBatchBytes)) {
    return false;
  }
  tl_rt_start_spool(tl_rt_start_run());
  tl_rt_start_connection();
  if (tl_rt_keeps_ring()) tl_rt_start_ring();
  sender = (struct Sender){.pause_ns = kFirstPauseNs};
  tl_rt_watch_for_last_thread();
  // Its first call takes the loader's lock, which the thread must not hold during a fork.
  if (has_recorder()) tl_rt_link_is_idle();
  if (!tl_rt_start_thread(run_sender, "tickline", kStackBytes)) return false;
  __atomic_store_n(&running_pid, tl_rt_process_id(), __ATOMIC_RELEASE);
  tl_rt_at_exit(end_run);
  return true;
}

void tl_rt_forget_sender(void) {
  running_pid = 0;
  tl_rt_forget_connection();
  tl_rt_forget_spool();
  tl_rt_reset_hand_over();
}

bool tl_rt_flush_remote(bool finishes_file) {
  if (!tl_rt_process.settings.is_remote) return true;
  const bool is_done = flush_uncancelled((Flush){.finishes_file = finishes_file});
  if (finishes_file) tl_rt_wait_for_hand_over();
  return is_done;
}

void tl_rt_on_spool_file(tl_spool_callback callback, void* user) {
  if (!tl_rt_process.settings.is_remote || !has_spool()) return;
  tl_rt_set_spool_callback(callback, user);
  if (callback == NULL) return;
  const TlCallerState caller = tl_rt_shield_caller();
  tl_rt_lock(&sender.mutex);
  sender.wants_old_files = tl_rt_hand_over_spool() == kTlIoBusy;
  tl_rt_unlock(&sender.mutex);
  tl_rt_restore_caller(caller);
}

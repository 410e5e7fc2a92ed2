#include "runtime/process.h"

#include "runtime/attach/door.h"
#include "runtime/attach/thread_list.h"
#include "runtime/definitions.h"
#include "runtime/groups.h"
#include "runtime/late/options.h"
#include "runtime/late/restated.h"
#include "runtime/platform/thread_local.h"
#include "runtime/remote/sender.h"
#include "runtime/ring/crash.h"
#include "runtime/stats.h"

TlProcess tl_rt_process;

static uint32_t gate_before_fork;
static TlOnce attach_child_once;

// A forked child brings its parent's definitions and switches along.
static void fill_segment(const TlSegment* segment) {
  tl_rt_move_arena(segment);
  const TlSegmentHeader* inherited = tl_rt_process.segment.header;
  if (inherited == NULL) return;
  tl_rt_inherit_groups(inherited->groups, segment->header->groups);
}

static bool attach(void) {
  TlProcess* process = &tl_rt_process;
  TlSegment segment;
  const TlSettings* settings = &process->settings;
  const uint64_t arena_bytes = tl_rt_arena_used_bytes();
  const bool is_attached =
      settings->is_attachable ? tl_rt_prepare_door(settings, arena_bytes, fill_segment, &segment)
      : settings->is_remote
          ? tl_rt_attach_privately(settings, arena_bytes, fill_segment, &segment)
          : tl_rt_attach(settings, process->clock, arena_bytes, fill_segment, &segment);
  if (!is_attached) return false;
  if (process->segment.header != NULL) tl_rt_release_segment(&process->segment);
  process->segment = segment;
  process->untold_drop_runs = 0;
  return !settings->is_remote || tl_rt_start_sender();
}

static bool has_door(void) {
  return __atomic_load_n(&tl_rt_process.has_door, __ATOMIC_ACQUIRE);
}

static bool open_door(void) {
  const bool is_open = tl_rt_open_door();
  __atomic_store_n(&tl_rt_process.has_door, is_open, __ATOMIC_RELEASE);
  return is_open;
}

// The segment is its parent's, and a thread would change how it can exec or enter a namespace.
static void leave_door_to_parent(void) {
  tl_rt_switch_off();
  tl_rt_process.has_door = false;
  tl_rt_forget_door();
  tl_rt_forget_threads();
  tl_rt_forget_chunk(tl_rt_this_thread());
}

static void before_fork(void) {
  const uint32_t gate = tl_rt_gate();
  __atomic_store_n(&gate_before_fork, gate, __ATOMIC_RELAXED);
  // A child that has recorded nothing passes on what it got.
  if (!has_door() && (gate == TL_IMPL_GATE_OFF || (gate & kTlGateUnattached) != 0)) return;
  tl_rt_save_groups_for_fork();
  tl_rt_save_stats_for_fork();
}

// Most children only exec, so a child gets its own segment at its first event. A child that is
// forked without these handlers, as by a raw clone, finds its gate wiped and records nothing.
static void after_fork_in_child(void) {
  if (tl_rt_process.settings.is_attachable) return leave_door_to_parent();
  if (tl_rt_process.settings.is_remote) tl_rt_forget_sender();
  if (gate_before_fork == TL_IMPL_GATE_OFF) return;
  tl_rt_forget_chunk(tl_rt_this_thread());
  attach_child_once = (TlOnce){0};
  *tl_rt_process.gate = gate_before_fork | kTlGateUnattached;
}

static void attach_child(void) {
  if (!attach()) {
    tl_rt_switch_off();
    return;
  }
  tl_rt_inherit_stats();
  tl_rt_restate_for_child();
  if ((tl_rt_gate() & kTlGatePaused) != 0) tl_rt_totals()->paused_ticks = tl_rt_ticks();
  __atomic_fetch_and(tl_rt_process.gate, ~(uint32_t)kTlGateUnattached, __ATOMIC_RELEASE);
}

tl_impl_cursor* tl_rt_prepare(void) {
  if ((tl_rt_gate() & kTlGateUnattached) != 0 &&
      !tl_rt_run_once(&attach_child_once, attach_child)) {
    return NULL;
  }
  return tl_rt_gate() != TL_IMPL_GATE_OFF ? &tl_rt_this_thread()->cursor : NULL;
}

tl_impl_cursor* tl_rt_prepare_lasting(void) {
  return has_door() ? &tl_rt_this_thread()->cursor : tl_rt_prepare();
}

static const TlOwner* start_as_set(void) {
  TlProcess* process = &tl_rt_process;
  const bool use_counter = !process->settings.avoid_counter && tl_rt_counter_is_trusted();
  process->clock = use_counter ? kTlClockCounter : kTlClockMonotonic;

  if (!tl_rt_watch_thread_exits(tl_rt_on_thread_exit)) return NULL;
  if (process->gate == NULL) process->gate = tl_rt_map_page_wiped_by_fork();
  const bool waits = process->settings.is_attachable;
  if (process->gate == NULL || !attach() || (waits && !open_door())) {
    tl_rt_ignore_thread_exits();
    return NULL;
  }
  if (!waits) __atomic_store_n(process->gate, tl_rt_open_gate(), __ATOMIC_RELEASE);
  if ((process->settings.remote.ring.save_on & TL_SAVE_ON_CRASH) != 0) tl_rt_catch_crashes();
  tl_rt_at_fork(before_fork, after_fork_in_child);
  return tl_rt_owner_table();
}

static tl_start_result lack_resources(void) {
  tl_rt_complain("nothing is recorded", tl_rt_process.settings.is_attachable
                                            ? "there is no memory, thread or socket for attaching"
                                            : "there is no memory or no thread for it");
  return TL_START_NO_RESOURCES;
}

static tl_start_result start_or_complain(void) {
  return start_as_set() != NULL ? TL_START_OK : lack_resources();
}

static tl_start_result allow_attach(void) {
  const char* obstacle = tl_rt_why_not_attachable();
  if (obstacle != NULL) {
    tl_rt_complain("no recorder can attach", obstacle);
    return TL_START_UNSUPPORTED;
  }
  tl_rt_read_attach_settings(&tl_rt_process.settings);
  return start_or_complain();
}

const TlOwner* tl_rt_start_process(void) {
  TlSettings* settings = &tl_rt_process.settings;
  const bool has_started =
      (tl_rt_read_local_settings(settings) && start_as_set() != NULL) ||
      (tl_rt_read_remote_settings(settings)
           ? start_or_complain() == TL_START_OK
           : tl_rt_environment_allows_attach() && allow_attach() == TL_START_OK);
  return has_started ? tl_rt_owner_table() : NULL;
}

tl_start_result tl_rt_start_process_late(const tl_start_options* options) {
  if (options == NULL) return allow_attach();
  const char* fault = tl_rt_take_options(options, &tl_rt_process.settings);
  if (fault == NULL) return start_or_complain();
  tl_rt_complain("tl_start_recording", fault);
  return TL_START_BAD_OPTIONS;
}

tl_start_result tl_rt_allow_attach_again(void) {
  if (!tl_rt_process.settings.is_attachable) return TL_START_BUSY;
  if (has_door()) return TL_START_OK;
  if (!attach()) return lack_resources();
  tl_rt_inherit_stats();
  return open_door() ? TL_START_OK : lack_resources();
}

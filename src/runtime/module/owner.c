#include "runtime/module/owner.h"

#include "runtime/definitions.h"
#include "runtime/events.h"
#include "runtime/groups.h"
#include "runtime/late/thread_namers.h"
#include "runtime/process.h"
#include "runtime/remote/sender.h"
#include "runtime/stats.h"
#include "runtime/triggers.h"

const TlOwner* tl_rt_owner_table(void) {
  static TlOwner owner = {
      .size_bytes = sizeof owner,
      .prepare = tl_rt_prepare,
      .define = tl_rt_define,
      .begin = tl_rt_begin,
      .end = tl_rt_end,
      .unwind = tl_rt_unwind,
      .formatted = tl_rt_formatted,
      .frame = tl_rt_frame,
      .record = tl_rt_record,
      .name_thread = tl_rt_name_thread,
      .set_paused = tl_rt_set_paused,
      .record_always = tl_rt_record_always,
      .begin_filtered = tl_rt_begin_filtered,
      .ticks = tl_rt_ticks,
      .group_switch = tl_rt_group_switch,
      .switch_groups = tl_rt_switch_groups,
      .change_stat = tl_rt_change_stat,
      .add_call = tl_rt_add_call,
      .read_stats = tl_rt_read_stats,
      .follow_frames = tl_rt_follow_frames,
      .find_group = tl_rt_find_group,
      .record_parts = tl_rt_record_parts,
      .define_rationed = tl_rt_define_rationed,
      .switch_stack = tl_rt_switch_stack,
      .flush = tl_rt_flush_remote,
      .on_spool_file = tl_rt_on_spool_file,
      .trigger = tl_rt_trigger,
      .hold_triggers = tl_rt_hold_triggers,
      .prepare_lasting = tl_rt_prepare_lasting,
      .allow_attach = tl_rt_allow_attach_again,
      .set_thread_namer = tl_rt_set_thread_namer,
  };
  owner.gate = tl_rt_process.gate;
  return &owner;
}

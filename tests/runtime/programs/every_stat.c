// Uses every name of stats.h and resources.h. It is valid C99 and C++17, and is compiled as both.

#include "declared_stats.h"

static int evaluations;

static const char* counted(const char* name) {
  ++evaluations;
  return name;
}

static void zones(void) {
  TL_ZONE_IN(Physics, "in");
  TL_ZONE_IN(Audit, counted("audit"));
  TL_ZONEF_IN(Physics, "body %d", 3);
  TL_ZONEF_IN(Secret, "secret zone %d", ++evaluations);
  TL_ZONE_QUICK(fast);
  TL_ZONE_IF(evaluations < 0, "never");
  TL_ZONE_IF(evaluations >= 0, "conditional");
  TL_LABEL("label %d", 1);
  TL_SUBLABEL("first %s", "note");
  TL_SUBLABEL("second");
  {
    TL_ZONE_MIN("brief", INT64_MAX);
    TL_SUBLABEL("vanishes");
    TL_ZONE_IDLE("idle");
    TL_LABEL("stays");
  }
  {
    TL_ZONE_MIN("long enough", 1);
    TL_ZONE_STALL("stall");
    TL_ZONE_AS(Physics, "plotted", TL_TRAIT_PLOTTED, 1, 0);
    TL_PAUSE("gc");
    TL_PAUSE_AS("sweep", TL_PAUSE_SWEEP, TL_SCOPE_PROCESS);
  }
}

static void entered_zones(void) {
  TL_ENTER_IN(outer, Physics, "entered");
  TL_ENTER_IN(off, Audit, "entered audit");
  TL_ENTER_PAUSE(pause, "entered pause", TL_PAUSE_ASSIST, TL_SCOPE_THREAD);
  const tl_zone by_name = tl_enter_as("Bound", "f zone", TL_TRAIT_IDLE, 0);
  tl_label("f label");
  tl_sublabel("f sublabel");
  tl_leave_zone(tl_enter_pause("f pause", TL_PAUSE_BACKGROUND, TL_SCOPE_THREAD));
  tl_leave_zone(by_name);
  TL_LEAVE_ZONE(pause);
  TL_LEAVE_ZONE(off);
  TL_LEAVE_ZONE(outer);
}

static void frame(int index) {
  const unsigned one = 1;
  if (index != 1) TL_COUNTER_ADD(Physics, "contacts", 10 * (index + 1));
  if (index != 1) TL_COUNTER_SUB(Physics, "contacts", one);
  TL_COUNTER_SET(Physics, "speed", 0.5 * index);
  TL_COUNTER_ADD(Audit, "checks", 1);
  TL_ACCUMULATOR_ADD(Physics, "spawned", 3);
  TL_ACCUMULATOR_SUB(Physics, "spawned", 1);
  TL_MEMORY_ADD(TL_NO_GROUP, "heap", 100);
  TL_MEMORY_SUB(TL_NO_GROUP, "heap", 30);
  TL_STAT_ADD(Meshes, 64);
  TL_STAT_SUB(Islands, 5);
  TL_STAT_DEC(Islands);
  TL_STAT_INC(Hidden);
  TL_STAT_SET(Solve, 700);
  use_from_the_other_file();
  for (int call = 0; call <= index; ++call) {
    TL_ZONE_SUM(Physics, "cast");
  }
  tl_stat_int("Bound", "f count", TL_KIND_COUNTER, TL_CHANGE_ADD, 2);
  tl_stat_real("Bound", "f count", TL_KIND_COUNTER, TL_CHANGE_ADD, 0.25);
}

static void frames(void) {
  TL_FRAME_BUDGET("render", 5000);
  tl_frame_budget("other", 7);
  TL_COUNTER_ADD(Physics, "contacts", 1000);  // Before the first frame.
  TL_ACCUMULATOR_SET(Physics, "spawned", 100);
  TL_MEMORY_SET(TL_NO_GROUP, "heap", 1);
  TL_STAT_SET(Capacity, 4096);
  TL_FRAME("render");
  for (int index = 0; index < 3; ++index) {
    frame(index);
    TL_FRAME("other");
    TL_FRAME("render");
  }
}

static void plots(void) {
  TL_PLOT_AS("ms", 1.5, TL_FROM_ZERO(TL_UNIT_MILLISECONDS));
  TL_PLOT_AS("us", 2, TL_UNIT_MICROSECONDS);
  TL_PLOT_AS("ticks", tl_now_ticks() * 0, TL_UNIT_TICKS);
  TL_PLOT_AS("timecode", 9, TL_UNIT_TIMECODE);
  TL_PLOT_BETWEEN("between", 15, 10, 30);
  TL_PLOT_AT("interval", 0, TL_UNIT_INTERVAL, 100);
  TL_PLOT_AT("interval", 0, TL_UNIT_INTERVAL, 350);
}

static void resources(void) {
  static char lock, condition, block[2];
  tl_lock_min_duration("brief lock", INT64_MAX);
  tl_lock_acquired(&lock, "brief lock");
  tl_lock_destroyed(&lock);
  tl_lock_wait(&lock, "(db)table");
  tl_lock_failed(&lock);
  tl_lock_wait_shared(&lock, "(db)table");
  tl_lock_acquired_shared(&lock, "(db)table");
  tl_lock_released(&lock);
  tl_condition_wait(&condition, "ready");
  tl_lock_timed_out(&condition);
  tl_condition_wait(&condition, "ready");
  tl_condition_woken(&condition);
  tl_condition_notify(&condition, "ready");

  TL_ALLOC("pool", &block[0], 100);
  TL_ALLOC_AS("pool", &block[1], 20, "texture");
  TL_FREE("pool", &block[0]);
  tl_alloc("pool", &block[0], 3, "f block");
  tl_free("pool", &block[1]);
  tl_free("pool", TL_IMPL_NULL);

  TL_SPAN_BEGIN("request", 1);
  tl_span_begin("f request", 2);
  TL_SPAN_END(1);
  tl_span_end(2);
  TL_SPAN_BEGIN_AT("timed", 1, 100);
  TL_SPAN_END_AT(1, 130);
  tl_span_begin_at("never ends", 3, 110);

  tl_gpu_calibrate("graphics", 1000, 5000, 2.5);
  TL_GPU_ZONE("graphics", "shadows", 1010, 1020);
  tl_gpu_zone("graphics", "scene", 1000, 1100);
  TL_GPU_ZONE("graphics", "overlapping", 1090, 1110);
}

static void stacks(void) {
  TL_ZONE_WITH_STACK("with stack");
  TL_MESSAGE_WITH_STACK(TL_SEVERITY_ERROR, "message with %s", "stack");
  TL_MESSAGE("message without");
}

int main(void) {
  tl_stat_row row;
  zones();
  entered_zones();
  frames();
  plots();
  resources();
  stacks();
  if (tl_read_stats("Rigid bodies", &row, 1) != 0 || tl_enable_group("nothing", 1) != 0) return 100;
  return evaluations + (TL_GROUP_IS_ON(Audit) ? 10 : 0);
}

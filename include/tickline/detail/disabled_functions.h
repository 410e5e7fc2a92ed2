// The functions of the API under TICKLINE_DISABLE.

#ifndef TICKLINE_DETAIL_DISABLED_FUNCTIONS_H
#define TICKLINE_DETAIL_DISABLED_FUNCTIONS_H

TL_IMPL_API int64_t tl_now_ns(void) {
  return 0;
}
TL_IMPL_API uint64_t tl_now_ticks(void) {
  return 0;
}
TL_IMPL_API int tl_is_recording(void) {
  return 0;
}
TL_IMPL_API void tl_pause_recording(void) {}
TL_IMPL_API void tl_resume_recording(void) {}
TL_IMPL_API uint32_t tl_zone_depth(void) {
  return 0;
}
TL_IMPL_API void tl_unwind_zones(uint32_t depth) {
  (void)depth;
}
TL_IMPL_API void tl_thread(const char* name) {
  (void)name;
}
TL_IMPL_API void tl_enter(const char* name) {
  (void)name;
}
TL_IMPL_API void tl_enterf(const char* format, ...) {
  (void)format;
}
TL_IMPL_API void tl_leave(void) {}
TL_IMPL_API void tl_zone_at(const char* name, int64_t start_ns, int64_t end_ns) {
  (void)name, (void)start_ns, (void)end_ns;
}
TL_IMPL_API void tl_frame(const char* name) {
  (void)name;
}
TL_IMPL_API void tl_frame_begin(const char* name) {
  (void)name;
}
TL_IMPL_API void tl_frame_end(const char* name) {
  (void)name;
}
TL_IMPL_API void tl_frame_at(const char* name, int64_t time_ns) {
  (void)name, (void)time_ns;
}
TL_IMPL_API void tl_plot_int(const char* name, int64_t value, tl_unit unit) {
  (void)name, (void)value, (void)unit;
}
TL_IMPL_API void tl_plot_real(const char* name, double value, tl_unit unit) {
  (void)name, (void)value, (void)unit;
}
TL_IMPL_API void tl_plot_int_at(const char* name, int64_t value, tl_unit unit, int64_t time_ns) {
  (void)name, (void)value, (void)unit, (void)time_ns;
}
TL_IMPL_API void tl_plot_real_at(const char* name, double value, tl_unit unit, int64_t time_ns) {
  (void)name, (void)value, (void)unit, (void)time_ns;
}
TL_IMPL_API void tl_message(tl_severity severity, const char* format, ...) {
  (void)severity, (void)format;
}
TL_IMPL_API void tl_marker(const char* name) {
  (void)name;
}
TL_IMPL_API void tl_marker_at(const char* name, int64_t time_ns) {
  (void)name, (void)time_ns;
}
TL_IMPL_API void tl_frame_budget(const char* name, int64_t budget_ns) {
  (void)name, (void)budget_ns;
}
TL_IMPL_API void tl_label(const char* text) {
  (void)text;
}
TL_IMPL_API void tl_sublabel(const char* text) {
  (void)text;
}
TL_IMPL_API void tl_attach_stack(void) {}
TL_IMPL_API void tl_span_begin(const char* name, uint64_t id) {
  (void)name, (void)id;
}
TL_IMPL_API void tl_span_end(uint64_t id) {
  (void)id;
}
TL_IMPL_API void tl_span_begin_at(const char* name, uint64_t id, int64_t time_ns) {
  (void)name, (void)id, (void)time_ns;
}
TL_IMPL_API void tl_span_end_at(uint64_t id, int64_t time_ns) {
  (void)id, (void)time_ns;
}
TL_IMPL_API void tl_cycle(const char* name, const void* instance, int64_t period_ns) {
  (void)name, (void)instance, (void)period_ns;
}
TL_IMPL_API void tl_cycle_at(const char* name, const void* instance, int64_t period_ns,
                             int64_t time_ns) {
  (void)name, (void)instance, (void)period_ns, (void)time_ns;
}
TL_IMPL_API void tl_cycle_frames(const char* name, const void* instance, int64_t frame_count,
                                 double sample_rate_hz) {
  (void)name, (void)instance, (void)frame_count, (void)sample_rate_hz;
}
TL_IMPL_API void tl_cycle_end(const char* name, const void* instance) {
  (void)name, (void)instance;
}
TL_IMPL_API void tl_cycle_end_at(const char* name, const void* instance, int64_t time_ns) {
  (void)name, (void)instance, (void)time_ns;
}
TL_IMPL_API void tl_cycle_state(const char* name, const void* instance, tl_loop_state state) {
  (void)name, (void)instance, (void)state;
}
TL_IMPL_API void tl_cycle_latency(const char* name, const void* instance, int64_t latency_ns) {
  (void)name, (void)instance, (void)latency_ns;
}
TL_IMPL_API void tl_cycle_underrun(const char* name, const void* instance) {
  (void)name, (void)instance;
}
TL_IMPL_API void tl_stats_follow(const char* frame_set) {
  (void)frame_set;
}
TL_IMPL_API int tl_enable_group(const char* group, int is_on) {
  (void)group, (void)is_on;
  return 0;
}
TL_IMPL_API size_t tl_read_stats(const char* group, tl_stat_row* rows, size_t capacity) {
  (void)group, (void)rows, (void)capacity;
  return 0;
}
TL_IMPL_API tl_zone tl_enter_as(const char* group, const char* name, uint32_t traits,
                                int64_t min_ns) {
  const tl_zone none = {0};
  (void)group, (void)name, (void)traits, (void)min_ns;
  return none;
}
TL_IMPL_API tl_zone tl_enter_pause(const char* name, tl_pause_kind kind, tl_pause_scope scope) {
  const tl_zone none = {0};
  (void)name, (void)kind, (void)scope;
  return none;
}
TL_IMPL_API void tl_leave_zone(tl_zone zone) {
  (void)zone;
}
TL_IMPL_API void tl_stat_int(const char* group, const char* name, tl_stat_kind kind,
                             tl_stat_change change, int64_t value) {
  (void)group, (void)name, (void)kind, (void)change, (void)value;
}
TL_IMPL_API void tl_stat_real(const char* group, const char* name, tl_stat_kind kind,
                              tl_stat_change change, double value) {
  (void)group, (void)name, (void)kind, (void)change, (void)value;
}
TL_IMPL_API void tl_lock_wait(const void* lock, const char* name) {
  (void)lock, (void)name;
}
TL_IMPL_API void tl_lock_acquired(const void* lock, const char* name) {
  (void)lock, (void)name;
}
TL_IMPL_API void tl_lock_wait_shared(const void* lock, const char* name) {
  (void)lock, (void)name;
}
TL_IMPL_API void tl_lock_acquired_shared(const void* lock, const char* name) {
  (void)lock, (void)name;
}
TL_IMPL_API void tl_lock_failed(const void* lock) {
  (void)lock;
}
TL_IMPL_API void tl_lock_timed_out(const void* lock) {
  (void)lock;
}
TL_IMPL_API void tl_lock_released(const void* lock) {
  (void)lock;
}
TL_IMPL_API void tl_lock_destroyed(const void* lock) {
  (void)lock;
}
TL_IMPL_API void tl_lock_min_duration(const char* name, int64_t min_ns) {
  (void)name, (void)min_ns;
}
TL_IMPL_API void tl_condition_wait(const void* condition, const char* name) {
  (void)condition, (void)name;
}
TL_IMPL_API void tl_condition_woken(const void* condition) {
  (void)condition;
}
TL_IMPL_API void tl_condition_notify(const void* condition, const char* name) {
  (void)condition, (void)name;
}
TL_IMPL_API void tl_alloc(const char* pool, const void* address, size_t bytes,
                          const char* description) {
  (void)pool, (void)address, (void)bytes, (void)description;
}
TL_IMPL_API void tl_free(const char* pool, const void* address) {
  (void)pool, (void)address;
}
TL_IMPL_API void tl_gpu_calibrate(const char* queue, uint64_t ticks, int64_t time_ns,
                                  double ns_per_tick) {
  (void)queue, (void)ticks, (void)time_ns, (void)ns_per_tick;
}
TL_IMPL_API void tl_gpu_zone(const char* queue, const char* name, uint64_t start_ticks,
                             uint64_t end_ticks) {
  (void)queue, (void)name, (void)start_ticks, (void)end_ticks;
}

#endif

// The entry points of cycles.h.

#include "runtime/api.h"

void tl_impl_loop(tl_impl_site* site, uint32_t naming, tl_impl_name name, const void* instance,
                  tl_impl_loop_step step, int64_t value, double sample_rate_hz, int64_t time_ns) {
  const TlCaller caller = tl_rt_enter_api();
  if (caller.cursor == NULL) return;
  const TlLoopRecord record = {tl_rt_define_site(caller, site, naming, name),
                               (uint32_t)step,
                               (uintptr_t)instance,
                               time_ns,
                               value,
                               sample_rate_hz};
  // A state lasts beyond a pause.
  (step == TL_IMPL_LOOP_STATE ? caller.owner->record_always : caller.owner->record)(
      caller.cursor, kTlRecordLoop, &record, sizeof record / 8);
}

static void report(const char* name, const void* instance, tl_impl_loop_step step, int64_t value,
                   double sample_rate_hz, int64_t time_ns) {
  tl_impl_loop(NULL, TL_IMPL_NAMED_AT_RUN_TIME, tl_impl_name_of(name), instance, step, value,
               sample_rate_hz, time_ns);
}

void tl_cycle(const char* name, const void* instance, int64_t period_ns) {
  report(name, instance, TL_IMPL_LOOP_WAKE, period_ns, 0, TL_IMPL_NOW);
}

void tl_cycle_at(const char* name, const void* instance, int64_t period_ns, int64_t time_ns) {
  report(name, instance, TL_IMPL_LOOP_WAKE, period_ns, 0, time_ns);
}

void tl_cycle_frames(const char* name, const void* instance, int64_t frame_count,
                     double sample_rate_hz) {
  report(name, instance, TL_IMPL_LOOP_WAKE_FOR_FRAMES, frame_count, sample_rate_hz, TL_IMPL_NOW);
}

void tl_cycle_end(const char* name, const void* instance) {
  report(name, instance, TL_IMPL_LOOP_END, 0, 0, TL_IMPL_NOW);
}

void tl_cycle_end_at(const char* name, const void* instance, int64_t time_ns) {
  report(name, instance, TL_IMPL_LOOP_END, 0, 0, time_ns);
}

void tl_cycle_state(const char* name, const void* instance, tl_loop_state state) {
  report(name, instance, TL_IMPL_LOOP_STATE, state, 0, TL_IMPL_NOW);
}

void tl_cycle_latency(const char* name, const void* instance, int64_t latency_ns) {
  report(name, instance, TL_IMPL_LOOP_LATENCY, latency_ns, 0, TL_IMPL_NOW);
}

void tl_cycle_underrun(const char* name, const void* instance) {
  report(name, instance, TL_IMPL_LOOP_UNDERRUN, 0, 0, TL_IMPL_NOW);
}

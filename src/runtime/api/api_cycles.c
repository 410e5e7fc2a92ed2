// The entry points of cycles.h.

#include "runtime/api/api.h"

enum { kLoopWords = sizeof(TlLoopRecord) / 8 };

// As tl_impl_try_write does for a zone: it declines whatever is rare.
static inline bool try_write(tl_impl_cursor* cursor, TlLoopRecord record) {
  bool is_written = false;
#ifdef TL_IMPL_HAS_COUNTER
  if (cursor == NULL || cursor->busy != 0) return false;
  cursor->busy = tl_impl_stack_pointer();
  TL_IMPL_BARRIER();
  const uint32_t end_word = cursor->used_words + 1 + kLoopWords;
  if (end_word <= cursor->limit_words) {
    const uint64_t delta_ticks = tl_impl_read_counter() - cursor->base_ticks;
    if (delta_ticks <= UINT32_MAX) {
      uint64_t* word = cursor->words + cursor->used_words;
      *word = delta_ticks << 32 | tl_wire_record_header(kTlRecordLoop, kLoopWords);
      *(TlLoopRecord*)(word + 1) = record;
      cursor->used_words = end_word;
      TL_IMPL_RELEASE(tl_impl_committed_words(cursor->words), end_word);
      is_written = true;
    }
  }
  TL_IMPL_BARRIER();
  cursor->busy = 0;
#else
  (void)cursor, (void)record;
#endif
  return is_written;
}

void tl_impl_loop(tl_impl_site* site, uint32_t naming, tl_impl_name name, const void* instance,
                  tl_impl_loop_step step, int64_t value, double sample_rate_hz, int64_t time_ns) {
  const uint32_t gate = TL_IMPL_READ_GATE();
  const bool lasts = step == TL_IMPL_LOOP_STATE;
  if (gate == TL_IMPL_GATE_OFF && !lasts) return;
  if (gate == TL_IMPL_GATE_ON && !lasts && naming != TL_IMPL_NAMED_AT_RUN_TIME) {
    const uint32_t id = TL_IMPL_ACQUIRE(&site->id);
    if (id != 0 &&
        try_write(tl_impl_load_cursor(), (TlLoopRecord){id, (uint32_t)step, (uintptr_t)instance,
                                                        time_ns, value, sample_rate_hz}))
      return;
  }

  const TlCaller caller = lasts ? tl_rt_lasting_caller() : tl_rt_caller();
  if (caller.cursor == NULL) return;
  const TlLoopRecord record = {tl_rt_define_site(caller, site, naming, name),
                               (uint32_t)step,
                               (uintptr_t)instance,
                               time_ns,
                               value,
                               sample_rate_hz};
  // A state lasts beyond a pause.
  (lasts ? caller.owner->record_always : caller.owner->record)(caller.cursor, kTlRecordLoop,
                                                               &record, kLoopWords);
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

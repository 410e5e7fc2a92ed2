// Periodic loops: audio, control and video threads. Include <tickline/tickline.h>.
//
// A loop is one place that reports wake-ups, for one instance. An instance is any pointer, such as
// a plug-in's `this`, or null. The other calls find the loop by its name and instance.

#ifndef TICKLINE_CYCLES_H
#define TICKLINE_CYCLES_H

#include <stdint.h>

#include "detail/compiler.h"

typedef enum tl_loop_state {
  TL_LOOP_ON = 0,
  TL_LOOP_OFF = 1,     // Until the next wake-up. The idle time is no glitch.
  TL_LOOP_OFFLINE = 2  // Until TL_LOOP_ON, cycles have no deadline.
} tl_loop_state;

// One wake-up. The period may differ from call to call; 0 means that there is no deadline.
#define TL_CYCLE(name, period_ns) TL_CYCLE_OF(name, TL_IMPL_NULL, period_ns)
#define TL_CYCLE_OF(name, instance, period_ns) TL_CYCLE_AT(name, instance, period_ns, TL_IMPL_NOW)
#define TL_CYCLE_FRAMES(name, instance, frame_count, sample_rate_hz)                      \
  TL_IMPL_LOOP(name, instance, TL_IMPL_LOOP_WAKE_FOR_FRAMES, frame_count, sample_rate_hz, \
               TL_IMPL_NOW)
// The work of the latest wake-up is done.
#define TL_CYCLE_END(name, instance) TL_CYCLE_END_AT(name, instance, TL_IMPL_NOW)

// These may come from any thread.
#define TL_CYCLE_STATE(name, instance, state) \
  TL_IMPL_LOOP(name, instance, TL_IMPL_LOOP_STATE, state, 0, TL_IMPL_NOW)
#define TL_CYCLE_LATENCY(name, instance, latency_ns) \
  TL_IMPL_LOOP(name, instance, TL_IMPL_LOOP_LATENCY, latency_ns, 0, TL_IMPL_NOW)
// The driver reported an underrun.
#define TL_CYCLE_UNDERRUN(name, instance) \
  TL_IMPL_LOOP(name, instance, TL_IMPL_LOOP_UNDERRUN, 0, 0, TL_IMPL_NOW)

// With times of your own, on the clock of tl_now_ns().
#define TL_CYCLE_AT(name, instance, period_ns, time_ns) \
  TL_IMPL_LOOP(name, instance, TL_IMPL_LOOP_WAKE, period_ns, 0, time_ns)
#define TL_CYCLE_END_AT(name, instance, time_ns) \
  TL_IMPL_LOOP(name, instance, TL_IMPL_LOOP_END, 0, 0, time_ns)

// The macros as functions, for bindings.
TL_IMPL_API void tl_cycle(const char* name, const void* instance, int64_t period_ns);
TL_IMPL_API void tl_cycle_at(const char* name, const void* instance, int64_t period_ns,
                             int64_t time_ns);
TL_IMPL_API void tl_cycle_frames(const char* name, const void* instance, int64_t frame_count,
                                 double sample_rate_hz);
TL_IMPL_API void tl_cycle_end(const char* name, const void* instance);
TL_IMPL_API void tl_cycle_end_at(const char* name, const void* instance, int64_t time_ns);
TL_IMPL_API void tl_cycle_state(const char* name, const void* instance, tl_loop_state state);
TL_IMPL_API void tl_cycle_latency(const char* name, const void* instance, int64_t latency_ns);
TL_IMPL_API void tl_cycle_underrun(const char* name, const void* instance);

typedef enum tl_impl_loop_step {
  TL_IMPL_LOOP_WAKE = 0,
  TL_IMPL_LOOP_WAKE_FOR_FRAMES = 1,
  TL_IMPL_LOOP_END = 2,
  TL_IMPL_LOOP_STATE = 3,
  TL_IMPL_LOOP_LATENCY = 4,
  TL_IMPL_LOOP_UNDERRUN = 5
} tl_impl_loop_step;

#endif

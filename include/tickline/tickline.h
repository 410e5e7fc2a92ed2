// Tickline's instrumentation for C99 and later. C++ programs include <tickline/tickline.hpp>.
//
// Everything here may be used from any thread at any time, also in a signal handler, and leaves
// errno alone. Any name may be a path, "(game/ai)leaf", and is copied before the call returns.
// Define TICKLINE_DISABLE to leave no code and nothing to link.
//
// stats.h adds groups, kinds of zones and counters; resources.h adds locks, memory and GPU queues;
// cycles.h adds periodic loops.

#ifndef TICKLINE_TICKLINE_H
#define TICKLINE_TICKLINE_H

#include <stdint.h>

#include "cycles.h"
#include "detail/compiler.h"
#include "resources.h"
#include "stats.h"

typedef enum tl_unit {
  TL_UNIT_NUMBER = 0,
  TL_UNIT_HEX = 1,
  TL_UNIT_BYTES = 2,
  TL_UNIT_PERCENT = 3,  // 100 is the whole.
  TL_UNIT_NANOSECONDS = 4,
  TL_UNIT_TIMECODE = 5,  // Nanoseconds, shown as hours, minutes and seconds.
  // These are stored as nanoseconds.
  TL_UNIT_MICROSECONDS = 6,
  TL_UNIT_MILLISECONDS = 7,
  TL_UNIT_TICKS = 8,      // A difference of tl_now_ticks().
  TL_UNIT_INTERVAL = 9,   // The time since the sample before; the value is ignored.
  TL_UNIT_FRACTION = 10,  // 1 is the whole. It is stored as a percentage.
  TL_IMPL_UNIT_FROM_ZERO = 256
} tl_unit;

// The unit, for a plot whose axis starts at 0.
#define TL_FROM_ZERO(unit) TL_IMPL_CAST(tl_unit, (unit) | TL_IMPL_UNIT_FROM_ZERO)

typedef enum tl_severity {
  TL_SEVERITY_DEBUG = 0,
  TL_SEVERITY_INFO = 1,
  TL_SEVERITY_WARNING = 2,
  TL_SEVERITY_ERROR = 3
} tl_severity;

// Names the calling thread and prepares its buffer.
#define TL_THREAD(name) TL_IMPL_THREAD(name)

// Zones that last to the end of the scope. In C they need GCC or Clang.
#define TL_ZONE(name) TL_IMPL_ZONE(name)
#define TL_ZONEF(...) TL_IMPL_ZONEF(__VA_ARGS__)  // Takes a printf format and its arguments.
#define TL_FUNCTION() TL_IMPL_FUNCTION()          // Is named for the enclosing function.

// Zones that last until TL_LEAVE, which ends the thread's innermost zone.
#define TL_ENTER(name) TL_IMPL_ENTER(name)
#define TL_ENTERF(...) TL_IMPL_ENTERF(__VA_ARGS__)
#define TL_LEAVE() TL_IMPL_LEAVE()

// These take a printf format, and apply to the thread's innermost recorded zone.
#define TL_LABEL(...) TL_IMPL_ANNOTATE(TL_IMPL_REPLACE_LABEL, __VA_ARGS__)
#define TL_SUBLABEL(...) TL_IMPL_ANNOTATE(TL_IMPL_ADD_SUBLABEL, __VA_ARGS__)

// They carry the call stack. Taking it locks and may allocate: not for signal handlers or
// deadlines.
#define TL_ZONE_WITH_STACK(name) \
  TL_ZONE(name);                 \
  tl_attach_stack()
#define TL_MESSAGE_WITH_STACK(severity, ...) TL_IMPL_MESSAGE_WITH_STACK(severity, __VA_ARGS__)

// A span may overlap others, and end on any thread. The id is any 64-bit number that no other open
// span of the process has.
#define TL_SPAN_BEGIN(name, id) TL_IMPL_SPAN_BEGIN(name, id, TL_IMPL_NOW)
#define TL_SPAN_END(id) TL_IMPL_CALL(tl_span_end_at(id, TL_IMPL_NOW))

// A boundary between two frames of the named set: n calls make n - 1 frames.
#define TL_FRAME(name) TL_IMPL_FRAME(name, TL_IMPL_FRAME_BOUNDARY, TL_IMPL_NOW)
// For frames with time between them. An end belongs to the set's latest begin, on any thread.
#define TL_FRAME_BEGIN(name) TL_IMPL_FRAME(name, TL_IMPL_FRAME_BEGIN, TL_IMPL_NOW)
#define TL_FRAME_END(name) TL_IMPL_FRAME(name, TL_IMPL_FRAME_END, TL_IMPL_NOW)
// A longer frame of the set is a hitch.
#define TL_FRAME_BUDGET(name, budget_ns) TL_IMPL_FRAME_BUDGET(name, budget_ns)

// A sample of a series. The value's type decides whether it is kept as an integer or as a real.
#define TL_PLOT(name, value) TL_IMPL_PLOT(name, value, TL_UNIT_NUMBER, TL_IMPL_NOW)
#define TL_PLOT_AS(name, value, unit) TL_IMPL_PLOT(name, value, unit, TL_IMPL_NOW)
// Where the value lies between the two, as a percentage.
#define TL_PLOT_BETWEEN(name, value, low, high)                                       \
  TL_PLOT_AS(name,                                                                    \
             tl_impl_fraction(TL_IMPL_CAST(double, value), TL_IMPL_CAST(double, low), \
                              TL_IMPL_CAST(double, high)),                            \
             TL_UNIT_FRACTION)

// Messages take a printf format and its arguments.
#define TL_MESSAGE(...) TL_IMPL_MESSAGE(TL_SEVERITY_INFO, __VA_ARGS__)
#define TL_MESSAGE_AS(severity, ...) TL_IMPL_MESSAGE(severity, __VA_ARGS__)
// A named moment that concerns the whole timeline.
#define TL_MARKER(name) TL_IMPL_MARKER(name, TL_IMPL_NOW)

// Events with times of your own, in nanoseconds on the clock of tl_now_ns().
#define TL_ZONE_AT(name, start_ns, end_ns) TL_IMPL_ZONE_AT(name, start_ns, end_ns)
#define TL_FRAME_AT(name, time_ns) TL_IMPL_FRAME(name, TL_IMPL_FRAME_BOUNDARY, time_ns)
#define TL_PLOT_AT(name, value, unit, time_ns) TL_IMPL_PLOT(name, value, unit, time_ns)
#define TL_MARKER_AT(name, time_ns) TL_IMPL_MARKER(name, time_ns)
#define TL_SPAN_BEGIN_AT(name, id, time_ns) TL_IMPL_SPAN_BEGIN(name, id, time_ns)
#define TL_SPAN_END_AT(id, time_ns) TL_IMPL_CALL(tl_span_end_at(id, time_ns))

// The monotonic clock: CLOCK_MONOTONIC on Linux, QPC on Windows. It is 0 under TICKLINE_DISABLE.
TL_IMPL_API int64_t tl_now_ns(void);
// The clock that zones are timed with. It is 0 while there is no recorder.
TL_IMPL_API uint64_t tl_now_ticks(void);

// Whether events reach a recorder now. Use it to skip work that only feeds the profiler.
TL_IMPL_API int tl_is_recording(void);
// One switch for the whole process; calls do not nest.
TL_IMPL_API void tl_pause_recording(void);
TL_IMPL_API void tl_resume_recording(void);

// For longjmp: note the depth before setjmp, and unwind to it after a jump. The zones that were
// jumped over are kept as unfinished.
TL_IMPL_API uint32_t tl_zone_depth(void);
TL_IMPL_API void tl_unwind_zones(uint32_t depth);

// The macros as functions, for bindings to other languages. They record no file and line.
TL_IMPL_API void tl_thread(const char* name);
TL_IMPL_API void tl_enter(const char* name);
TL_IMPL_API void tl_enterf(const char* format, ...) TL_IMPL_PRINTF(1, 2);
TL_IMPL_API void tl_leave(void);
TL_IMPL_API void tl_zone_at(const char* name, int64_t start_ns, int64_t end_ns);
TL_IMPL_API void tl_frame(const char* name);
TL_IMPL_API void tl_frame_begin(const char* name);
TL_IMPL_API void tl_frame_end(const char* name);
TL_IMPL_API void tl_frame_at(const char* name, int64_t time_ns);
TL_IMPL_API void tl_plot_int(const char* name, int64_t value, tl_unit unit);
TL_IMPL_API void tl_plot_real(const char* name, double value, tl_unit unit);
TL_IMPL_API void tl_plot_int_at(const char* name, int64_t value, tl_unit unit, int64_t time_ns);
TL_IMPL_API void tl_plot_real_at(const char* name, double value, tl_unit unit, int64_t time_ns);
TL_IMPL_API void tl_message(tl_severity severity, const char* format, ...) TL_IMPL_PRINTF(2, 3);
TL_IMPL_API void tl_marker(const char* name);
TL_IMPL_API void tl_marker_at(const char* name, int64_t time_ns);
TL_IMPL_API void tl_frame_budget(const char* name, int64_t budget_ns);
TL_IMPL_API void tl_label(const char* text);
TL_IMPL_API void tl_sublabel(const char* text);
TL_IMPL_API void tl_attach_stack(void);  // To the innermost zone.
TL_IMPL_API void tl_span_begin(const char* name, uint64_t id);
TL_IMPL_API void tl_span_end(uint64_t id);
TL_IMPL_API void tl_span_begin_at(const char* name, uint64_t id, int64_t time_ns);
TL_IMPL_API void tl_span_end_at(uint64_t id, int64_t time_ns);

TL_IMPL_INLINE double tl_impl_fraction(double value, double low, double high) {
  return (value - low) / (high - low);
}

#ifdef TICKLINE_DISABLE
#include "detail/disabled.h"
#else
#include "detail/enabled.h"
#include "detail/enabled_stats.h"
#endif

#endif

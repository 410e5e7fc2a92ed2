// The API under TICKLINE_DISABLE. Arguments of macros are compiled, so that they count as used and
// stay correct, but never run.

#ifndef TICKLINE_DETAIL_DISABLED_H
#define TICKLINE_DETAIL_DISABLED_H

#define TL_IMPL_NOW 0

#define TL_IMPL_NEVER(expression) \
  do {                            \
    if (0) (void)(expression);    \
  } while (0)

#define TL_IMPL_THREAD(name) TL_IMPL_NEVER(name)
#define TL_IMPL_ZONE(name) TL_IMPL_NEVER(name)
#define TL_IMPL_ZONEF(...) TL_IMPL_NEVER(tl_enterf(__VA_ARGS__))
#define TL_IMPL_FUNCTION() TL_IMPL_NEVER(0)
#define TL_IMPL_ENTER(name) TL_IMPL_NEVER(name)
#define TL_IMPL_ENTERF(...) TL_IMPL_NEVER(tl_enterf(__VA_ARGS__))
#define TL_IMPL_LEAVE() TL_IMPL_NEVER(0)
#define TL_IMPL_ZONE_AT(name, start_ns, end_ns) \
  TL_IMPL_NEVER(((void)(name), (void)(start_ns), (void)(end_ns)))
#define TL_IMPL_FRAME(name, edge, time_ns) TL_IMPL_NEVER(((void)(name), (void)(time_ns)))
#define TL_IMPL_PLOT(name, value, unit, time_ns) \
  TL_IMPL_NEVER(((void)(name), (void)(value), (void)(unit), (void)(time_ns)))
#define TL_IMPL_MESSAGE(severity, ...) TL_IMPL_NEVER(tl_message(severity, __VA_ARGS__))
#define TL_IMPL_MARKER(name, time_ns) TL_IMPL_NEVER(((void)(name), (void)(time_ns)))

// clang-format off
TL_IMPL_API int64_t tl_now_ns(void) { return 0; }
TL_IMPL_API int tl_is_recording(void) { return 0; }
TL_IMPL_API void tl_pause_recording(void) {}
TL_IMPL_API void tl_resume_recording(void) {}
TL_IMPL_API uint32_t tl_zone_depth(void) { return 0; }
TL_IMPL_API void tl_unwind_zones(uint32_t depth) { (void)depth; }
TL_IMPL_API void tl_thread(const char* name) { (void)name; }
TL_IMPL_API void tl_enter(const char* name) { (void)name; }
TL_IMPL_API void tl_enterf(const char* format, ...) { (void)format; }
TL_IMPL_API void tl_leave(void) {}
TL_IMPL_API void tl_zone_at(const char* name, int64_t start_ns, int64_t end_ns) {
  (void)name, (void)start_ns, (void)end_ns;
}
TL_IMPL_API void tl_frame(const char* name) { (void)name; }
TL_IMPL_API void tl_frame_begin(const char* name) { (void)name; }
TL_IMPL_API void tl_frame_end(const char* name) { (void)name; }
TL_IMPL_API void tl_frame_at(const char* name, int64_t time_ns) { (void)name, (void)time_ns; }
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
TL_IMPL_API void tl_marker(const char* name) { (void)name; }
TL_IMPL_API void tl_marker_at(const char* name, int64_t time_ns) { (void)name, (void)time_ns; }
// clang-format on

#endif

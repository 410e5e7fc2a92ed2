// The functions that stand for the macros of tickline.h.

#include "tickline/tickline.h"

void tl_thread(const char* name) {
  TL_THREAD(name);
}

void tl_enter(const char* name) {
  tl_impl_begin_slowly(NULL, TL_IMPL_NAMED_AT_RUN_TIME, tl_impl_name_of(name));
}

void tl_leave(void) {
  tl_impl_end_slowly(0);
}

void tl_zone_at(const char* name, int64_t start_ns, int64_t end_ns) {
  tl_impl_zone_at(NULL, TL_IMPL_NAMED_AT_RUN_TIME, tl_impl_name_of(name), start_ns, end_ns);
}

void tl_frame(const char* name) {
  TL_FRAME(name);
}

void tl_frame_begin(const char* name) {
  TL_FRAME_BEGIN(name);
}

void tl_frame_end(const char* name) {
  TL_FRAME_END(name);
}

void tl_frame_at(const char* name, int64_t time_ns) {
  TL_FRAME_AT(name, time_ns);
}

void tl_plot_int(const char* name, int64_t value, tl_unit unit) {
  tl_plot_int_at(name, value, unit, TL_IMPL_NOW);
}

void tl_plot_real(const char* name, double value, tl_unit unit) {
  tl_plot_real_at(name, value, unit, TL_IMPL_NOW);
}

void tl_plot_int_at(const char* name, int64_t value, tl_unit unit, int64_t time_ns) {
  tl_impl_plot(tl_impl_name_of(name), tl_impl_integer(value), unit, time_ns);
}

void tl_plot_real_at(const char* name, double value, tl_unit unit, int64_t time_ns) {
  tl_impl_plot(tl_impl_name_of(name), tl_impl_real(value), unit, time_ns);
}

void tl_marker(const char* name) {
  tl_marker_at(name, TL_IMPL_NOW);
}

void tl_marker_at(const char* name, int64_t time_ns) {
  tl_impl_marker(NULL, TL_IMPL_NAMED_AT_RUN_TIME, tl_impl_name_of(name), time_ns);
}

void tl_frame_budget(const char* name, int64_t budget_ns) {
  TL_FRAME_BUDGET(name, budget_ns);
}

void tl_label(const char* text) {
  TL_LABEL("%s", text);
}

void tl_sublabel(const char* text) {
  TL_SUBLABEL("%s", text);
}

void tl_span_begin(const char* name, uint64_t id) {
  tl_span_begin_at(name, id, TL_IMPL_NOW);
}

void tl_span_begin_at(const char* name, uint64_t id, int64_t time_ns) {
  tl_impl_span_begin(NULL, TL_IMPL_NAMED_AT_RUN_TIME, tl_impl_name_of(name), id, time_ns);
}

void tl_span_end(uint64_t id) {
  TL_SPAN_END(id);
}

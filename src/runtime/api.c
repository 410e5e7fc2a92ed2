// The entry points. They run in the caller's module, turn names into ids, and call the owner.

#include <string.h>

#include "runtime/module.h"
#include "runtime/platform.h"

_Static_assert(TL_IMPL_FRAME_BOUNDARY == kTlFrameBoundary && TL_IMPL_FRAME_BEGIN == kTlFrameBegin &&
                   TL_IMPL_FRAME_END == kTlFrameEnd,
               "edges go on the wire as they are");

// Without a recorder this is all that a call costs.
static inline TlCaller enter_api(void) {
  if (TL_IMPL_READ_GATE() == TL_IMPL_GATE_OFF) return (TlCaller){NULL, NULL};
  return tl_rt_caller();
}

static uint32_t define_name(TlCaller caller, uint32_t kind, tl_impl_name name, uint32_t number) {
  return caller.owner->define(&(TlDefinitionKey){.kind = kind, .number = number, .name = name});
}

// The public functions have no site.
static uint32_t define_site(TlCaller caller, tl_impl_site* site, uint32_t naming, uint32_t kind,
                            tl_impl_name name) {
  if (site == NULL) return define_name(caller, kind, name, 0);
  const bool name_varies = naming == TL_IMPL_NAMED_AT_RUN_TIME;
  uint32_t id = __atomic_load_n(&site->id, __ATOMIC_ACQUIRE);
  if (id == 0) {
    id = caller.owner->define(&(TlDefinitionKey){
        .kind = name_varies ? kTlDefinePlace : kind,
        .number = site->line,
        .name = name_varies ? tl_impl_name_of("") : name,
        .file = site->file,
        .function = site->function,
    });
    __atomic_store_n(&site->id, id, __ATOMIC_RELEASE);
  }
  if (!name_varies) return id;
  return caller.owner->define(&(TlDefinitionKey){.kind = kind, .place = id, .name = name});
}

static uint32_t define_format(TlCaller caller, tl_impl_site* site, uint32_t naming,
                              const char* format) {
  return define_site(caller, site, naming, kTlDefineFormat, tl_impl_name_of(format));
}

static void plot(TlCaller caller, tl_impl_name name, tl_unit unit, TlPlotRecord record) {
  record.plot = define_name(caller, kTlDefinePlot, name, (uint32_t)unit);
  caller.owner->record(caller.cursor, kTlRecordPlot, &record, sizeof record / 8);
}

uint32_t tl_impl_begin_slowly(tl_impl_site* site, uint32_t naming, tl_impl_name name) {
  const TlCaller caller = enter_api();
  if (caller.cursor == NULL) return 0;
  const uint32_t kind = naming == TL_IMPL_NAMED_BY_FUNCTION ? kTlDefineFunction : kTlDefineSite;
  return caller.owner->begin(caller.cursor, define_site(caller, site, naming, kind, name), NULL);
}

uint32_t tl_impl_beginf(tl_impl_site* site, uint32_t naming, const char* format, ...) {
  const TlCaller caller = enter_api();
  if (caller.cursor == NULL) return 0;
  va_list arguments;
  va_start(arguments, format);
  const uint32_t level =
      caller.owner->begin(caller.cursor, define_format(caller, site, naming, format), &arguments);
  va_end(arguments);
  return level;
}

void tl_impl_end_slowly(uint32_t level) {
  const TlCaller caller = enter_api();
  if (caller.cursor != NULL) caller.owner->end(caller.cursor, level);
}

void tl_impl_zone_at(tl_impl_site* site, uint32_t naming, tl_impl_name name, int64_t start_ns,
                     int64_t end_ns) {
  const TlCaller caller = enter_api();
  if (caller.cursor == NULL) return;
  const TlExplicitZoneRecord record = {
      .site = define_site(caller, site, naming, kTlDefineSite, name),
      .start_ns = start_ns,
      .end_ns = end_ns,
  };
  caller.owner->record(caller.cursor, kTlRecordExplicitZone, &record, sizeof record / 8);
}

void tl_impl_thread(tl_impl_name name) {
  const TlCaller caller = enter_api();
  if (caller.cursor == NULL) return;
  caller.owner->name_thread(caller.cursor, define_name(caller, kTlDefineThreadName, name, 0));
}

void tl_impl_frame(tl_impl_name name, uint32_t edge, int64_t time_ns) {
  const TlCaller caller = enter_api();
  if (caller.cursor == NULL) return;
  const uint32_t set = define_name(caller, kTlDefineFrameSet, name, 0);
  caller.owner->frame(caller.cursor, set, edge, time_ns);
}

void tl_impl_plot_int(tl_impl_name name, int64_t value, tl_unit unit, int64_t time_ns) {
  const TlCaller caller = enter_api();
  if (caller.cursor == NULL) return;
  plot(caller, name, unit, (TlPlotRecord){.value_bits = (uint64_t)value, .time_ns = time_ns});
}

void tl_impl_plot_real(tl_impl_name name, double value, tl_unit unit, int64_t time_ns) {
  const TlCaller caller = enter_api();
  if (caller.cursor == NULL) return;
  TlPlotRecord record = {.is_real = 1, .time_ns = time_ns};
  memcpy(&record.value_bits, &value, sizeof value);
  plot(caller, name, unit, record);
}

void tl_impl_message(tl_impl_site* site, uint32_t naming, tl_severity severity, const char* format,
                     ...) {
  const TlCaller caller = enter_api();
  if (caller.cursor == NULL) return;
  va_list arguments;
  va_start(arguments, format);
  caller.owner->message(caller.cursor, define_format(caller, site, naming, format),
                        (uint32_t)severity, &arguments);
  va_end(arguments);
}

void tl_impl_marker(tl_impl_site* site, uint32_t naming, tl_impl_name name, int64_t time_ns) {
  const TlCaller caller = enter_api();
  if (caller.cursor == NULL) return;
  const TlMarkerRecord record = {
      .site = define_site(caller, site, naming, kTlDefineSite, name),
      .time_ns = time_ns,
  };
  caller.owner->record(caller.cursor, kTlRecordMarker, &record, sizeof record / 8);
}

int64_t tl_now_ns(void) {
  return tl_rt_monotonic_ns();
}

int tl_is_recording(void) {
  return enter_api().cursor != NULL && (TL_IMPL_READ_GATE() & kTlGatePaused) == 0;
}

void tl_pause_recording(void) {
  const TlCaller caller = enter_api();
  if (caller.cursor != NULL) caller.owner->set_paused(caller.cursor, true);
}

void tl_resume_recording(void) {
  const TlCaller caller = enter_api();
  if (caller.cursor != NULL) caller.owner->set_paused(caller.cursor, false);
}

uint32_t tl_zone_depth(void) {
  const TlCaller caller = enter_api();
  return caller.cursor != NULL ? caller.cursor->depth : 0;
}

void tl_unwind_zones(uint32_t depth) {
  const TlCaller caller = enter_api();
  if (caller.cursor != NULL) caller.owner->unwind(caller.cursor, depth);
}

void tl_enterf(const char* format, ...) {
  const TlCaller caller = enter_api();
  if (caller.cursor == NULL) return;
  va_list arguments;
  va_start(arguments, format);
  caller.owner->begin(caller.cursor, define_format(caller, NULL, 0, format), &arguments);
  va_end(arguments);
}

void tl_message(tl_severity severity, const char* format, ...) {
  const TlCaller caller = enter_api();
  if (caller.cursor == NULL) return;
  va_list arguments;
  va_start(arguments, format);
  caller.owner->message(caller.cursor, define_format(caller, NULL, 0, format), (uint32_t)severity,
                        &arguments);
  va_end(arguments);
}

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
  tl_impl_plot_int(tl_impl_name_of(name), value, unit, time_ns);
}

void tl_plot_real_at(const char* name, double value, tl_unit unit, int64_t time_ns) {
  tl_impl_plot_real(tl_impl_name_of(name), value, unit, time_ns);
}

void tl_marker(const char* name) {
  tl_marker_at(name, TL_IMPL_NOW);
}

void tl_marker_at(const char* name, int64_t time_ns) {
  tl_impl_marker(NULL, TL_IMPL_NAMED_AT_RUN_TIME, tl_impl_name_of(name), time_ns);
}

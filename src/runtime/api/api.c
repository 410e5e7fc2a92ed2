// The entry points of tickline.h.

#include "runtime/api/api.h"

#include <string.h>

#include "runtime/late/lasting.h"
#include "runtime/platform/platform.h"

_Static_assert(TL_IMPL_FRAME_BOUNDARY == kTlFrameBoundary && TL_IMPL_FRAME_BEGIN == kTlFrameBegin &&
                   TL_IMPL_FRAME_END == kTlFrameEnd,
               "edges go on the wire as they are");

TlCaller tl_rt_enter_at(const tl_impl_site* site) {
  const TlCaller caller = tl_rt_enter_api();
  const bool is_off = caller.cursor != NULL && site != NULL && site->group != NULL &&
                      !tl_impl_register(site->group);
  return is_off ? (TlCaller){NULL, NULL} : caller;
}

// The site's own definition, which has its file, function and line.
static uint32_t define_once(TlCaller caller, tl_impl_site* site, TlDefinitionKey key) {
  uint32_t id = __atomic_load_n(&site->id, __ATOMIC_ACQUIRE);
  if (id != 0) return id;
  key.number = site->line;
  key.file = site->file;
  key.function = site->function;
  id = caller.owner->define(&key);
  __atomic_store_n(&site->id, id, __ATOMIC_RELEASE);
  return id;
}

uint32_t tl_rt_define_place(TlCaller caller, tl_impl_site* site) {
  if (site == NULL) return 0;
  return define_once(caller, site, (TlDefinitionKey){.kind = kTlDefinePlace, .name = {"", 0}});
}

static uint32_t define_as(TlCaller caller, tl_impl_site* site, uint32_t naming, uint32_t kind,
                          tl_impl_name name) {
  if (site == NULL) return tl_rt_define_name(caller, kind, name, 0);
  const bool name_varies = naming == TL_IMPL_NAMED_AT_RUN_TIME;
  const uint32_t id = __atomic_load_n(&site->id, __ATOMIC_ACQUIRE);
  if (id != 0 && !name_varies) return id;
  TlDefinitionKey key = {
      .kind = kind, .name = name, .traits = site->traits, .group = tl_rt_group_id(site->group)};
  if (!name_varies) return define_once(caller, site, key);
  key.place = id != 0 ? id : tl_rt_define_place(caller, site);
  return caller.owner->define(&key);
}

uint32_t tl_rt_define_site(TlCaller caller, tl_impl_site* site, uint32_t naming,
                           tl_impl_name name) {
  const uint32_t kind = naming == TL_IMPL_NAMED_BY_FUNCTION ? kTlDefineFunction : kTlDefineSite;
  return define_as(caller, site, naming, kind, name);
}

static uint32_t define_format(TlCaller caller, tl_impl_site* site, uint32_t naming,
                              const char* format) {
  return define_as(caller, site, naming, kTlDefineFormat, tl_impl_name_of(format));
}

uint32_t tl_impl_begin_slowly(tl_impl_site* site, uint32_t naming, tl_impl_name name) {
  const TlCaller caller = tl_rt_enter_at(site);
  if (caller.cursor == NULL) return 0;
  return caller.owner->begin(caller.cursor, tl_rt_define_site(caller, site, naming, name), NULL);
}

uint32_t tl_impl_beginf(tl_impl_site* site, uint32_t naming, const char* format, ...) {
  const TlCaller caller = tl_rt_enter_at(site);
  if (caller.cursor == NULL) return 0;
  va_list arguments;
  va_start(arguments, format);
  const uint32_t level =
      caller.owner->begin(caller.cursor, define_format(caller, site, naming, format), &arguments);
  va_end(arguments);
  return level;
}

void tl_impl_end_slowly(uint32_t level) {
  const TlCaller caller = tl_rt_enter_api();
  if (caller.cursor != NULL) caller.owner->end(caller.cursor, level);
}

void tl_impl_zone_at(tl_impl_site* site, uint32_t naming, tl_impl_name name, int64_t start_ns,
                     int64_t end_ns) {
  const TlCaller caller = tl_rt_enter_api();
  if (caller.cursor == NULL) return;
  const TlExplicitZoneRecord record = {
      .site = tl_rt_define_site(caller, site, naming, name),
      .start_ns = start_ns,
      .end_ns = end_ns,
  };
  caller.owner->record(caller.cursor, kTlRecordExplicitZone, &record, sizeof record / 8);
}

void tl_impl_thread(tl_impl_name name) {
  tl_rt_set_thread_name(name);
}

void tl_impl_frame(tl_impl_name name, uint32_t edge, int64_t time_ns) {
  const TlCaller caller = tl_rt_enter_api();
  if (caller.cursor == NULL) return;
  const uint32_t set = tl_rt_define_name(caller, kTlDefineFrameSet, name, 0);
  caller.owner->frame(caller.cursor, set, edge, time_ns);
}

void tl_impl_frame_budget(tl_impl_name name, int64_t budget_ns) {
  tl_rt_set_lasting(kTlSetFrameBudget, name, budget_ns);
}

void tl_impl_plot(tl_impl_name name, tl_impl_number value, tl_unit unit, int64_t time_ns) {
  const TlCaller caller = tl_rt_enter_api();
  if (caller.cursor == NULL) return;
  TlPlotRecord record = {.plot = tl_rt_define_name(caller, kTlDefinePlot, name, (uint32_t)unit),
                         .is_real = value.is_real,
                         .time_ns = time_ns};
  memcpy(&record.value_bits, &value.as, sizeof record.value_bits);
  caller.owner->record(caller.cursor, kTlRecordPlot, &record, sizeof record / 8);
}

void tl_impl_annotate(tl_impl_site* site, uint32_t naming, uint32_t annotation, const char* format,
                      ...) {
  const TlCaller caller = tl_rt_enter_api();
  if (caller.cursor == NULL) return;
  va_list arguments;
  va_start(arguments, format);
  caller.owner->formatted(
      caller.cursor, annotation == TL_IMPL_REPLACE_LABEL ? kTlRecordLabel : kTlRecordSublabel,
      (TlFormattedRecord){define_format(caller, site, naming, format), 0}, &arguments);
  va_end(arguments);
}

void tl_impl_span_begin(tl_impl_site* site, uint32_t naming, tl_impl_name name, uint64_t id,
                        int64_t time_ns) {
  const TlCaller caller = tl_rt_enter_api();
  if (caller.cursor == NULL) return;
  const TlSpanRecord record = {
      .site = tl_rt_define_site(caller, site, naming, name), .id = id, .time_ns = time_ns};
  caller.owner->record(caller.cursor, kTlRecordSpan, &record, sizeof record / 8);
}

void tl_span_end_at(uint64_t id, int64_t time_ns) {
  const TlCaller caller = tl_rt_enter_api();
  if (caller.cursor == NULL) return;
  const TlSpanRecord record = {.id = id, .time_ns = time_ns};
  caller.owner->record_always(caller.cursor, kTlRecordSpan, &record, sizeof record / 8);
}

void tl_impl_message(tl_impl_site* site, uint32_t naming, tl_severity severity, const char* format,
                     ...) {
  const TlCaller caller = tl_rt_enter_api();
  if (caller.cursor == NULL) return;
  va_list arguments;
  va_start(arguments, format);
  const TlFormattedRecord record = {define_format(caller, site, naming, format),
                                    (uint32_t)severity};
  caller.owner->formatted(caller.cursor, kTlRecordMessage, record, &arguments);
  va_end(arguments);
}

void tl_impl_marker(tl_impl_site* site, uint32_t naming, tl_impl_name name, int64_t time_ns) {
  const TlCaller caller = tl_rt_enter_api();
  if (caller.cursor == NULL) return;
  const TlMarkerRecord record = {
      .site = tl_rt_define_site(caller, site, naming, name),
      .time_ns = time_ns,
  };
  caller.owner->record(caller.cursor, kTlRecordMarker, &record, sizeof record / 8);
}

int64_t tl_now_ns(void) {
  return tl_rt_monotonic_ns();
}

uint64_t tl_now_ticks(void) {
  const TlCaller caller = tl_rt_enter_api();
  return caller.cursor != NULL ? caller.owner->ticks() : 0;
}

int tl_is_recording(void) {
  return tl_rt_enter_api().cursor != NULL && (TL_IMPL_READ_GATE() & kTlGatePaused) == 0;
}

void tl_pause_recording(void) {
  const TlCaller caller = tl_rt_lasting_caller();
  if (caller.cursor != NULL) caller.owner->set_paused(caller.cursor, true);
}

void tl_resume_recording(void) {
  const TlCaller caller = tl_rt_lasting_caller();
  if (caller.cursor != NULL) caller.owner->set_paused(caller.cursor, false);
}

uint32_t tl_zone_depth(void) {
  const TlCaller caller = tl_rt_enter_api();
  if (caller.cursor == NULL) return 0;
  // This unwinds nothing, but the thread forgets the depth that an earlier recording left it.
  if (caller.cursor->limit_words == 0) caller.owner->unwind(caller.cursor, UINT32_MAX);
  return caller.cursor->depth;
}

void tl_unwind_zones(uint32_t depth) {
  const TlCaller caller = tl_rt_enter_api();
  if (caller.cursor != NULL) caller.owner->unwind(caller.cursor, depth);
}

void tl_enterf(const char* format, ...) {
  const TlCaller caller = tl_rt_enter_api();
  if (caller.cursor == NULL) return;
  va_list arguments;
  va_start(arguments, format);
  caller.owner->begin(caller.cursor, define_format(caller, NULL, 0, format), &arguments);
  va_end(arguments);
}

void tl_message(tl_severity severity, const char* format, ...) {
  const TlCaller caller = tl_rt_enter_api();
  if (caller.cursor == NULL) return;
  va_list arguments;
  va_start(arguments, format);
  const TlFormattedRecord record = {define_format(caller, NULL, 0, format), (uint32_t)severity};
  caller.owner->formatted(caller.cursor, kTlRecordMessage, record, &arguments);
  va_end(arguments);
}

// The types and calls behind the macros, and the inlined begin and end of a zone.

#ifndef TICKLINE_DETAIL_CALLS_H
#define TICKLINE_DETAIL_CALLS_H

#include <stddef.h>
#include <stdint.h>

#include "hot_path.h"

#define TL_IMPL_NOW INT64_MIN
#define TL_IMPL_TERMINATED SIZE_MAX

#define TL_IMPL_FRAME_BOUNDARY 0u
#define TL_IMPL_FRAME_BEGIN 1u
#define TL_IMPL_FRAME_END 2u

// How a site came by its name.
#define TL_IMPL_NAMED_AT_RUN_TIME 0u
#define TL_IMPL_NAMED_BY_LITERAL 1u
#define TL_IMPL_NAMED_BY_FUNCTION 2u

#define TL_IMPL_REPLACE_LABEL 0u
#define TL_IMPL_ADD_SUBLABEL 1u

// A module may have several for one group. They all come to point at one switch.
typedef struct TL_IMPL_HIDDEN_TYPE tl_impl_group {
  const uint32_t* state;  // Its lowest bit is set if the group is on, or not registered yet.
  uint32_t id;
  uint32_t mode;
  int32_t sort_order;
  const char* identifier;
  const char* name;
  const char* category;
} tl_impl_group;

// One use of a macro. The type is hidden so that its variables are: GCC would make those of an
// inline function unique in the process, which merges them across plug-ins and prevents unloading.
typedef struct TL_IMPL_HIDDEN_TYPE tl_impl_site {
  uint32_t id;  // 0 until its first use. With a run-time name it stands for the place alone.
  uint32_t line;
  const char* file;
  const char* function;
  tl_impl_group* group;  // May be null.
  uint32_t traits;
} tl_impl_site;

typedef struct tl_impl_name {
  const char* text;
  size_t bytes;  // Or TL_IMPL_TERMINATED.
} tl_impl_name;

typedef struct tl_impl_number {
  union {
    int64_t integer;
    double real;
  } as;
  uint32_t is_real;
} tl_impl_number;

// Beginning a zone returns its level, to be given to its end; 0 if there is nothing to end.
TL_IMPL_API uint32_t tl_impl_begin_slowly(tl_impl_site* site, uint32_t naming, tl_impl_name name);
TL_IMPL_API uint32_t tl_impl_beginf(tl_impl_site* site, uint32_t naming, const char* format, ...)
    TL_IMPL_PRINTF(3, 4);
TL_IMPL_API void tl_impl_end_slowly(uint32_t level);
TL_IMPL_API void tl_impl_zone_at(tl_impl_site* site, uint32_t naming, tl_impl_name name,
                                 int64_t start_ns, int64_t end_ns);
TL_IMPL_API void tl_impl_thread(tl_impl_name name);
TL_IMPL_API void tl_impl_frame(tl_impl_name name, uint32_t edge, int64_t time_ns);
TL_IMPL_API void tl_impl_plot(tl_impl_name name, tl_impl_number value, tl_unit unit,
                              int64_t time_ns);
TL_IMPL_API void tl_impl_message(tl_impl_site* site, uint32_t naming, tl_severity severity,
                                 const char* format, ...) TL_IMPL_PRINTF(4, 5);
TL_IMPL_API void tl_impl_marker(tl_impl_site* site, uint32_t naming, tl_impl_name name,
                                int64_t time_ns);

TL_IMPL_API void tl_impl_frame_budget(tl_impl_name name, int64_t budget_ns);
TL_IMPL_API void tl_impl_annotate(tl_impl_site* site, uint32_t naming, uint32_t annotation,
                                  const char* format, ...) TL_IMPL_PRINTF(4, 5);
TL_IMPL_API void tl_impl_stack_for_message(void);
TL_IMPL_API void tl_impl_span_begin(tl_impl_site* site, uint32_t naming, tl_impl_name name,
                                    uint64_t id, int64_t time_ns);
TL_IMPL_API void tl_impl_alloc(tl_impl_site* site, uint32_t naming, tl_impl_name description,
                               tl_impl_name pool, const void* address, size_t bytes);
TL_IMPL_API void tl_impl_free(tl_impl_name pool, const void* address);
TL_IMPL_API void tl_impl_gpu_zone(tl_impl_site* site, uint32_t naming, tl_impl_name name,
                                  tl_impl_name queue, uint64_t start_ticks, uint64_t end_ticks);
TL_IMPL_API void tl_impl_loop(tl_impl_site* site, uint32_t naming, tl_impl_name name,
                              const void* instance, tl_impl_loop_step step, int64_t value,
                              double sample_rate_hz, int64_t time_ns);
// Returns 0 while there is no recorder.
TL_IMPL_API uint32_t tl_impl_define_lock(tl_impl_name name, int is_condition);
TL_IMPL_API void tl_impl_lock(const void* lock, uint32_t id, tl_impl_lock_step step);

#ifdef TICKLINE_HOOK_BEGIN
// A bit of a level: the hook saw the zone begin, whether or not a recorder did.
#define TL_IMPL_HOOKED 0x80000000u
#define TL_IMPL_HOOK_END() TICKLINE_HOOK_END()

TL_IMPL_INLINE uint32_t tl_impl_hook_begin(tl_impl_name name) {
  char terminated[128];
  if (name.text == TL_IMPL_NULL) {
    name.text = "(null)";
  } else if (name.bytes != TL_IMPL_TERMINATED) {
    size_t at = 0;
    for (; at < name.bytes && at + 1 < sizeof terminated; ++at) terminated[at] = name.text[at];
    terminated[at] = 0;
    name.text = terminated;
  }
  TICKLINE_HOOK_BEGIN(name.text);
  return TL_IMPL_HOOKED;
}
#else
#define TL_IMPL_HOOKED 0u
#define TL_IMPL_HOOK_END() ((void)0)
#define tl_impl_hook_begin(name) 0u
#endif

TL_IMPL_INLINE tl_impl_name tl_impl_name_of(const char* text) {
  const tl_impl_name name = {text, TL_IMPL_TERMINATED};
  return name;
}

TL_IMPL_INLINE tl_impl_number tl_impl_integer(int64_t value) {
  const tl_impl_number number = {{value}, 0};
  return number;
}

TL_IMPL_INLINE tl_impl_number tl_impl_real(double value) {
  tl_impl_number number = {{0}, 1};
  number.as.real = value;
  return number;
}

TL_IMPL_INLINE uint32_t tl_impl_record_begin(tl_impl_site* site, uint32_t naming,
                                             tl_impl_name name) {
  const uint32_t gate = TL_IMPL_READ_GATE();
  if (gate == TL_IMPL_GATE_OFF) return 0;
  if (TL_IMPL_LIKELY(gate == TL_IMPL_GATE_ON) && naming != TL_IMPL_NAMED_AT_RUN_TIME) {
    tl_impl_cursor* const cursor = TL_IMPL_CURSOR();
    const uint32_t id = TL_IMPL_ACQUIRE(&site->id);
    if (TL_IMPL_LIKELY(cursor && id != 0)) {
      const uint32_t level = tl_impl_try_write(cursor, TL_IMPL_CLASS_BEGIN, id);
      if (TL_IMPL_LIKELY(level != 0)) return level;
    }
  }
  return tl_impl_begin_slowly(site, naming, name);
}

TL_IMPL_INLINE uint32_t tl_impl_begin(tl_impl_site* site, uint32_t naming, tl_impl_name name) {
  const uint32_t hooked = tl_impl_hook_begin(name);
  return hooked | tl_impl_record_begin(site, naming, name);
}

// A variable for the level would draw GCC's -Wclobbered in a function that calls setjmp.
TL_IMPL_INLINE void tl_impl_record_end(const uint32_t* level) {
  if (*level == 0) return;
  if (TL_IMPL_LIKELY(TL_IMPL_READ_GATE() == TL_IMPL_GATE_ON)) {
    tl_impl_cursor* const cursor = TL_IMPL_CURSOR();
    if (TL_IMPL_LIKELY(cursor && tl_impl_try_write(cursor, TL_IMPL_CLASS_END, *level))) {
      return;
    }
  }
  tl_impl_end_slowly(*level);
}

TL_IMPL_INLINE void tl_impl_end(const uint32_t* level) {
#ifdef TICKLINE_HOOK_BEGIN
  const uint32_t recorded_level = *level & ~TL_IMPL_HOOKED;
  tl_impl_record_end(&recorded_level);
  if (recorded_level != *level) TL_IMPL_HOOK_END();
#else
  tl_impl_record_end(level);
#endif
}

TL_IMPL_INLINE void tl_impl_leave(void) {
  TL_IMPL_HOOK_END();
  const uint32_t gate = TL_IMPL_READ_GATE();
  if (gate == TL_IMPL_GATE_OFF) return;
  if (TL_IMPL_LIKELY(gate == TL_IMPL_GATE_ON)) {
    tl_impl_cursor* const cursor = TL_IMPL_CURSOR();
    const uint32_t level = cursor ? cursor->depth : 0;
    if (TL_IMPL_LIKELY(level != 0 && tl_impl_try_write(cursor, TL_IMPL_CLASS_END, level))) {
      return;
    }
  }
  tl_leave();
}

#endif

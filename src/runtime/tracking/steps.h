// Steps, for the entry points and for the other parts of the runtime. All of it works without a
// recorder. A time is on the clock of tl_rt_monotonic_ns(), or TL_IMPL_NOW.

#pragma once

#include "runtime/tracking/attributes.h"

// Values of tl_step::state, beside 0. A detached step keeps its own trace in `outer.trace_low`.
enum { kTlStepIsCurrent = 1, kTlStepIsDetached = 2 };

static inline bool tl_rt_is_transaction(const tl_context* context) {
  return (context->trace_high | context->trace_low) != 0;
}

// One field, by a load that the compiler cannot merge with its neighbour's. A load that spans two
// recent stores has to wait until all earlier stores have reached the cache.
#define TL_RT_FIELD(field) __atomic_load_n(&(field), __ATOMIC_RELAXED)

static inline tl_context tl_rt_context_at(const tl_context* from, uint64_t step, uint32_t site) {
  return (tl_context){TL_RT_FIELD(from->trace_high),
                      TL_RT_FIELD(from->trace_low),
                      step,
                      TL_RT_FIELD(from->action_ns),
                      TL_RT_FIELD(from->name_hash),
                      TL_RT_FIELD(from->serving),
                      TL_RT_FIELD(from->trace_flags),
                      site};
}

static inline tl_context tl_rt_copy_context(const tl_context* from) {
  return tl_rt_context_at(from, TL_RT_FIELD(from->step), TL_RT_FIELD(from->site));
}

// The calling thread's current context, to read or to change.
static inline tl_context* tl_rt_context(void) {
  return &tl_rt_tracked_thread()->context;
}

uint64_t tl_rt_new_step_id(void);
// A sampled context with a new trace id and no step, so that its next step is the root.
tl_context tl_rt_new_transaction(tl_impl_name name, int64_t action_ns);

// The definition of a step's name, or 0 without a recorder. The site may be null. Names that vary
// are rationed: past the ration they become "(too many names)", with a warning.
uint32_t tl_rt_step_site(tl_impl_site* site, uint32_t naming, tl_impl_name name);

static inline uint32_t tl_rt_step_name(tl_impl_name name) {
  return tl_rt_step_site(NULL, TL_IMPL_NAMED_AT_RUN_TIME, name);
}

typedef struct TlStepStart {
  const tl_context* parent;  // The new step inherits all but its `step` and `site`.
  uint32_t site;
  // A TlStepKind, with any of its bits. A root and a serve step get the process's attributes.
  uint32_t kind;
  tl_category category;
  int64_t time_ns;
} TlStepStart;

// Makes the step current until tl_step_end, tl_step_detach or tl_impl_step_end. If the parent is no
// transaction, then that is current instead.
void tl_rt_begin_step(const TlStepStart* start, tl_step* step);

// These leave the thread's context alone. With times of their own they write a step afterwards.
// The result may be ended on any thread. An id of 0 asks for a new one.
tl_step tl_rt_open_step(const TlStepStart* start, uint64_t id);
void tl_rt_set_attribute(uint64_t step_id, const TlAttribute* attribute);
// For any step. Unlike tl_step_end it takes a time.
void tl_rt_close_step(tl_step* step, int64_t time_ns, tl_impl_ending ending, uint64_t object);

// A step that takes no time. Returns its id. The attribute may be null.
uint64_t tl_rt_mark_step(const TlStepStart* start, const TlAttribute* attribute);
void tl_rt_mark_signal(const TlStepStart* start, uint64_t object);
void tl_rt_mark_error(uint64_t step_id, const TlAttribute* attribute);

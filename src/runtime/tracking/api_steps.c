// The entry points of transactions.h for steps, hand-offs and waits.

#include "runtime/api/api.h"
#include "runtime/platform/platform.h"
#include "runtime/tracking/steps.h"

// For the steps that the library names. Each use needs a site of its own.
static uint32_t fixed_name(tl_impl_site* site, const char* name) {
  return tl_rt_step_site(site, TL_IMPL_NAMED_BY_LITERAL, tl_impl_name_of(name));
}

static TlStepStart now_under(const tl_context* parent, uint32_t site, uint32_t kind,
                             tl_category category) {
  return (TlStepStart){parent, site, kind, category, TL_IMPL_NOW};
}

static void add_input_delay(int64_t input_ns) {
  static tl_impl_site site;
  const TlStepStart start = {tl_rt_context(), fixed_name(&site, "input"), kTlStepWork,
                             TL_CATEGORY_QUEUE, input_ns};
  tl_step delay = tl_rt_open_step(&start, 0);
  tl_step_end(&delay);
}

void tl_impl_action(tl_step* step, tl_impl_site* site, uint32_t naming, tl_impl_name name,
                    int64_t input_ns) {
  const int64_t now_ns = tl_rt_monotonic_ns();
  const bool is_backdated = input_ns > 0 && input_ns < now_ns;
  const tl_context root = tl_rt_new_transaction(name, is_backdated ? input_ns : now_ns);
  const TlStepStart start = {&root, tl_rt_step_site(site, naming, name), kTlStepAction,
                             TL_CATEGORY_APP, is_backdated ? input_ns : TL_IMPL_NOW};
  tl_rt_begin_step(&start, step);
  if (is_backdated) add_input_delay(input_ns);
}

static void begin_nested(tl_step* step, uint32_t site, uint32_t kind, tl_category category) {
  const TlStepStart start = now_under(tl_rt_context(), site, kind, category);
  if (tl_rt_is_transaction(start.parent)) {
    tl_rt_begin_step(&start, step);
  } else {
    *step = (tl_step){.id = 0};
  }
}

void tl_impl_step(tl_step* step, tl_impl_site* site, uint32_t naming, tl_impl_name name,
                  tl_category category) {
  begin_nested(step, tl_rt_step_site(site, naming, name), kTlStepWork, category);
}

tl_step tl_action_begin(const char* name) {
  return tl_action_begin_at(name, 0);
}

tl_step tl_action_begin_at(const char* name, int64_t input_ns) {
  tl_step step;
  tl_impl_action(&step, NULL, TL_IMPL_NAMED_AT_RUN_TIME, tl_impl_name_of(name), input_ns);
  return step;
}

tl_step tl_step_begin(const char* name, tl_category category) {
  tl_step step;
  tl_impl_step(&step, NULL, TL_IMPL_NAMED_AT_RUN_TIME, tl_impl_name_of(name), category);
  return step;
}

void tl_impl_step_end(tl_step* step, tl_impl_ending ending, uint64_t object) {
  tl_rt_close_step(step, TL_IMPL_NOW, ending, object);
}

void tl_step_end(tl_step* step) {
  tl_rt_close_step(step, TL_IMPL_NOW, TL_IMPL_ENDED, 0);
}

void tl_step_detach(tl_step* step) {
  if (step->state != kTlStepIsCurrent) return;
  tl_context* current = tl_rt_context();
  const uint64_t trace_low = current->trace_low;
  *current = step->outer;
  step->outer.trace_low = trace_low;
  step->state = kTlStepIsDetached;
}

tl_context tl_current_context(void) {
  return *tl_rt_context();
}

tl_context tl_set_context(const tl_context* context) {
  tl_context* current = tl_rt_context();
  const tl_context before = *current;
  *current = context != NULL ? *context : (tl_context){0};
  return before;
}

tl_context tl_impl_hand_off(tl_impl_name name, tl_category category) {
  const tl_context* current = tl_rt_context();
  if (!tl_rt_is_transaction(current)) return *current;
  const TlStepStart start = now_under(current, tl_rt_step_name(name), kTlStepHandOff, category);
  return tl_rt_context_at(current, tl_rt_mark_step(&start, NULL), start.site);
}

tl_context tl_hand_off(const char* name, tl_category category) {
  return tl_impl_hand_off(tl_impl_name_of(name), category);
}

tl_step tl_resume(const tl_context* context) {
  static const tl_context kNone;
  static tl_impl_site unnamed;
  if (context == NULL) context = &kNone;
  const uint32_t site = context->site != 0 ? context->site : fixed_name(&unnamed, "callback");
  const TlStepStart start =
      now_under(context, site, kTlStepWork | kTlStepIsResumed, TL_CATEGORY_APP);
  tl_step step;
  tl_rt_begin_step(&start, &step);
  return (tl_step){tl_rt_copy_context(&step.outer), TL_RT_FIELD(step.id),
                   TL_RT_FIELD(step.recorded_by), TL_RT_FIELD(step.state)};
}

void tl_impl_ui_update(tl_impl_site* site, uint32_t naming, tl_impl_name name) {
  const tl_context* current = tl_rt_context();
  if (!tl_rt_is_transaction(current)) return;
  const TlStepStart start =
      now_under(current, tl_rt_step_site(site, naming, name), kTlStepUpdate, TL_CATEGORY_APP);
  tl_rt_mark_step(&start, NULL);
}

void tl_ui_update(const char* name) {
  tl_impl_ui_update(NULL, TL_IMPL_NAMED_AT_RUN_TIME, tl_impl_name_of(name));
}

static void mark_outcome(uint32_t site, uint32_t kind, const char* reason) {
  const tl_context* current = tl_rt_context();
  if (!tl_rt_is_transaction(current)) return;
  const TlStepStart start = now_under(current, site, kind, TL_CATEGORY_APP);
  const TlAttribute attribute = tl_rt_text_attribute("reason", tl_impl_name_of(reason));
  tl_rt_mark_step(&start, reason != NULL ? &attribute : NULL);
}

void tl_fail(const char* reason) {
  static tl_impl_site site;
  mark_outcome(fixed_name(&site, "failure"), kTlStepFailure, reason);
}

void tl_abandon(const char* reason) {
  static tl_impl_site site;
  mark_outcome(fixed_name(&site, "abandon"), kTlStepAbandon, reason);
}

uint64_t tl_impl_new_id(void) {
  return tl_rt_new_step_id();
}

void tl_impl_signal(uint64_t object) {
  static tl_impl_site site;
  const tl_context* current = tl_rt_context();
  if (!tl_rt_is_transaction(current)) return;
  const TlStepStart start =
      now_under(current, fixed_name(&site, "signal"), kTlStepSignal, TL_CATEGORY_APP);
  tl_rt_mark_signal(&start, object);
}

void tl_signal(const void* object) {
  tl_impl_signal((uintptr_t)object);
}

uint32_t tl_impl_step_name(tl_impl_name name) {
  return tl_rt_step_name(name);
}

tl_step tl_impl_wait(uint32_t name, tl_category category) {
  tl_step wait;
  begin_nested(&wait, name, kTlStepWait, category);
  return wait;
}

tl_step tl_wait_begin(const char* name, tl_category category) {
  return tl_impl_wait(tl_rt_step_name(tl_impl_name_of(name)), category);
}

void tl_impl_waited_for(const tl_step* wait, uint64_t object) {
  const TlCaller caller = tl_rt_enter_api();
  if (caller.cursor == NULL || wait->recorded_by == 0) return;
  const TlWaitedForRecord record = {wait->id, object};
  caller.owner->record_always(caller.cursor, kTlRecordWaitedFor, &record, sizeof record / 8);
}

static void end_wait(tl_step* wait, tl_impl_ending ending, const void* const* objects,
                     size_t count) {
  for (size_t index = 1; index < count; ++index) {
    tl_impl_waited_for(wait, (uintptr_t)objects[index]);
  }
  tl_impl_step_end(wait, ending, count != 0 ? (uintptr_t)objects[0] : 0);
}

void tl_wait_end(tl_step* wait, const void* object) {
  end_wait(wait, TL_IMPL_ENDED_BY_LAST_SIGNAL, &object, 1);
}

void tl_wait_end_all(tl_step* wait, const void* const* objects, size_t count) {
  end_wait(wait, TL_IMPL_ENDED_BY_LAST_SIGNAL, objects, count);
}

void tl_wait_end_any(tl_step* wait, const void* const* objects, size_t count) {
  end_wait(wait, TL_IMPL_ENDED_BY_FIRST_SIGNAL, objects, count);
}

void tl_wait_timed_out(tl_step* wait) {
  end_wait(wait, TL_IMPL_ENDED_BY_TIMEOUT, NULL, 0);
}

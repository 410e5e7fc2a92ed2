// The entry points of detail/automatic.h.

#include "runtime/api/api.h"
#include "runtime/tracking/steps.h"
#include "tickline/detail/automatic.h"

static uint32_t define_at(tl_impl_address address, TlDefinitionKey key) {
  const TlCaller caller = tl_rt_enter_api();
  if (caller.cursor == NULL) return 0;
  key.place = tl_rt_define_name(caller, kTlDefineModule, tl_impl_name_of(address.module), 0);
  key.number = address.offset;
  key.traits |= TL_IMPL_TRAIT_AT_ADDRESS;
  return caller.owner->define(&key);
}

uint32_t tl_impl_define_function_at(tl_impl_address address, tl_impl_group* group) {
  tl_impl_register(group);
  return define_at(address,
                   (TlDefinitionKey){
                       .kind = kTlDefineFunction, .name = {"", 0}, .group = tl_rt_group_id(group)});
}

uint32_t tl_impl_define_lock_at(tl_impl_address address, uint32_t traits, const char* noun,
                                int is_condition) {
  if (is_condition) traits |= TL_IMPL_TRAIT_CONDITION;
  return define_at(
      address,
      (TlDefinitionKey){.kind = kTlDefineLock, .name = tl_impl_name_of(noun), .traits = traits});
}

void tl_impl_lock_was_held(const void* lock, uint32_t id, uint64_t start_ticks, int is_shared) {
  const TlCaller caller = tl_rt_enter_api();
  if (caller.cursor == NULL || id == 0) return;
  const TlLockHoldRecord record = {id, is_shared != 0, (uintptr_t)lock, start_ticks};
  caller.owner->record(caller.cursor, kTlRecordLockHold, &record, sizeof record / 8);
}

void tl_impl_warn(const char* format, ...) {
  const TlCaller caller = tl_rt_enter_api();
  if (caller.cursor == NULL) return;
  va_list arguments;
  va_start(arguments, format);
  const TlFormattedRecord record = {
      tl_rt_define_name(caller, kTlDefineFormat, tl_impl_name_of(format), 0), 0};
  caller.owner->formatted(caller.cursor, kTlRecordWarning, record, &arguments);
  va_end(arguments);
}

uint32_t tl_impl_begin_rationed(tl_impl_group* group, const char* name) {
  const TlCaller caller = tl_rt_enter_api();
  if (caller.cursor == NULL || !tl_impl_register(group)) return 0;
  const uint32_t site = caller.owner->define_rationed(&(TlDefinitionKey){
      .kind = kTlDefineSite, .name = tl_impl_name_of(name), .group = tl_rt_group_id(group)});
  return caller.owner->begin(caller.cursor, site, NULL);
}

tl_step tl_impl_open_step(const char* name, tl_category category, uint32_t options) {
  tl_context parent = *tl_rt_context();
  uint32_t kind = (options & TL_IMPL_STEP_IS_WAIT) != 0 ? kTlStepWait : kTlStepWork;
  if (tl_rt_is_transaction(&parent)) {
    if ((options & TL_IMPL_STEP_MAY_BE_AWAITED) != 0) kind |= kTlStepIsResumed;
  } else if ((options & TL_IMPL_STEP_MAY_BE_ROOT) != 0) {
    parent = tl_rt_new_transaction(tl_impl_name_of(name), TL_IMPL_NOW);
  } else {
    return (tl_step){.id = 0};
  }
  const uint32_t site = tl_rt_step_name(tl_impl_name_of(name));
  return tl_rt_open_step(&(TlStepStart){&parent, site, kind, category, TL_IMPL_NOW}, 0);
}

void tl_impl_close_step(tl_step* step, int64_t time_ns, int has_failed) {
  tl_rt_close_step(step, time_ns, has_failed ? TL_IMPL_ENDED_BY_ERROR : TL_IMPL_ENDED, 0);
}

void tl_impl_describe_step(const tl_step* step, const char* key, tl_impl_name text) {
  const TlAttribute attribute = tl_rt_text_attribute(key, text);
  if (step->recorded_by != 0) tl_rt_set_attribute(step->id, &attribute);
}

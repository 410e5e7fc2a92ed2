// transactions.h under TICKLINE_DISABLE.

#ifndef TICKLINE_DETAIL_DISABLED_TRANSACTIONS_H
#define TICKLINE_DETAIL_DISABLED_TRANSACTIONS_H

#define TL_IMPL_ACTION(name, input_ns) TL_IMPL_NEVER(((void)(name), (void)(input_ns)))
#define TL_IMPL_STEP(name, category) TL_IMPL_NEVER(((void)(name), (void)(category)))
#define TL_IMPL_RESUME(context) TL_IMPL_NEVER(context)
#define TL_IMPL_UI_UPDATE(name) TL_IMPL_NEVER(name)

TL_IMPL_API tl_context tl_current_context(void) {
  const tl_context none = {0, 0, 0, 0, 0, 0, 0, 0};
  return none;
}
TL_IMPL_API tl_step tl_impl_no_step(void) {
  const tl_step none = {{0, 0, 0, 0, 0, 0, 0, 0}, 0, 0, 0};
  return none;
}
TL_IMPL_API tl_step tl_action_begin(const char* name) {
  (void)name;
  return tl_impl_no_step();
}
TL_IMPL_API tl_step tl_action_begin_at(const char* name, int64_t input_ns) {
  (void)name, (void)input_ns;
  return tl_impl_no_step();
}
TL_IMPL_API tl_step tl_step_begin(const char* name, tl_category category) {
  (void)name, (void)category;
  return tl_impl_no_step();
}
TL_IMPL_API tl_step tl_resume(const tl_context* context) {
  (void)context;
  return tl_impl_no_step();
}
TL_IMPL_API void tl_step_end(tl_step* step) {
  (void)step;
}
TL_IMPL_API void tl_ui_update(const char* name) {
  (void)name;
}
TL_IMPL_API void tl_step_detach(tl_step* step) {
  (void)step;
}
TL_IMPL_API tl_context tl_hand_off(const char* name, tl_category category) {
  (void)name, (void)category;
  return tl_current_context();
}
TL_IMPL_API tl_context tl_set_context(const tl_context* context) {
  (void)context;
  return tl_current_context();
}
TL_IMPL_API void tl_signal(const void* object) {
  (void)object;
}
TL_IMPL_API tl_step tl_wait_begin(const char* name, tl_category category) {
  (void)name, (void)category;
  return tl_impl_no_step();
}
TL_IMPL_API void tl_wait_end(tl_step* wait, const void* object) {
  (void)wait, (void)object;
}
TL_IMPL_API void tl_wait_end_all(tl_step* wait, const void* const* objects, size_t count) {
  (void)wait, (void)objects, (void)count;
}
TL_IMPL_API void tl_wait_end_any(tl_step* wait, const void* const* objects, size_t count) {
  (void)wait, (void)objects, (void)count;
}
TL_IMPL_API void tl_wait_timed_out(tl_step* wait) {
  (void)wait;
}
TL_IMPL_API void tl_fail(const char* reason) {
  (void)reason;
}
TL_IMPL_API void tl_abandon(const char* reason) {
  (void)reason;
}
TL_IMPL_API void tl_step_error(const char* message) {
  (void)message;
}
TL_IMPL_API void tl_attribute_int(const char* key, int64_t value) {
  (void)key, (void)value;
}
TL_IMPL_API void tl_attribute_real(const char* key, double value) {
  (void)key, (void)value;
}
TL_IMPL_API void tl_attribute_bool(const char* key, int value) {
  (void)key, (void)value;
}
TL_IMPL_API void tl_attribute_text(const char* key, const char* value) {
  (void)key, (void)value;
}
TL_IMPL_API int tl_process_attribute_int(const char* key, int64_t value) {
  (void)key, (void)value;
  return 1;
}
TL_IMPL_API int tl_process_attribute_real(const char* key, double value) {
  (void)key, (void)value;
  return 1;
}
TL_IMPL_API int tl_process_attribute_bool(const char* key, int value) {
  (void)key, (void)value;
  return 1;
}
TL_IMPL_API int tl_process_attribute_text(const char* key, const char* value) {
  (void)key, (void)value;
  return 1;
}
TL_IMPL_API void tl_fiber_init(tl_fiber* fiber, const char* name) {
  (void)fiber, (void)name;
}
TL_IMPL_API void tl_fiber_switch(tl_fiber* from, const tl_fiber* to) {
  (void)from, (void)to;
}
TL_IMPL_API void tl_fiber_destroy(tl_fiber* fiber) {
  (void)fiber;
}

#endif

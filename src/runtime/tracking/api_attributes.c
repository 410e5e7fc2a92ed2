// The entry points of transactions.h for attributes.

#include "runtime/tracking/steps.h"

static const tl_impl_name kNoText = {"", 0};

void tl_impl_attribute(tl_impl_name key, tl_impl_value_type type, tl_impl_number number,
                       tl_impl_name text) {
  if (type == TL_IMPL_VALUE_TEXT && text.text == NULL) return;
  tl_rt_set_attribute(tl_rt_context()->step, &(TlAttribute){key, type, number, text});
}

void tl_attribute_int(const char* key, int64_t value) {
  tl_impl_attribute(tl_impl_name_of(key), TL_IMPL_VALUE_INTEGER, tl_impl_integer(value), kNoText);
}

void tl_attribute_real(const char* key, double value) {
  tl_impl_attribute(tl_impl_name_of(key), TL_IMPL_VALUE_REAL, tl_impl_real(value), kNoText);
}

void tl_attribute_bool(const char* key, int value) {
  tl_impl_attribute(tl_impl_name_of(key), TL_IMPL_VALUE_BOOL, tl_impl_integer(value), kNoText);
}

void tl_attribute_text(const char* key, const char* value) {
  tl_impl_attribute(tl_impl_name_of(key), TL_IMPL_VALUE_TEXT, tl_impl_integer(0),
                    tl_impl_name_of(value));
}

void tl_step_error(const char* message) {
  const TlAttribute attribute = tl_rt_text_attribute("error", tl_impl_name_of(message));
  tl_rt_mark_error(tl_rt_context()->step, message != NULL ? &attribute : NULL);
}

int tl_impl_process_attribute(tl_impl_name key, tl_impl_value_type type, tl_impl_number number,
                              tl_impl_name text) {
  if (type == TL_IMPL_VALUE_TEXT && text.text == NULL) type = TL_IMPL_VALUE_NONE;
  return tl_rt_set_process_attribute(&(TlAttribute){key, type, number, text});
}

int tl_process_attribute_int(const char* key, int64_t value) {
  return tl_impl_process_attribute(tl_impl_name_of(key), TL_IMPL_VALUE_INTEGER,
                                   tl_impl_integer(value), kNoText);
}

int tl_process_attribute_real(const char* key, double value) {
  return tl_impl_process_attribute(tl_impl_name_of(key), TL_IMPL_VALUE_REAL, tl_impl_real(value),
                                   kNoText);
}

int tl_process_attribute_bool(const char* key, int value) {
  return tl_impl_process_attribute(tl_impl_name_of(key), TL_IMPL_VALUE_BOOL, tl_impl_integer(value),
                                   kNoText);
}

int tl_process_attribute_text(const char* key, const char* value) {
  return tl_impl_process_attribute(tl_impl_name_of(key), TL_IMPL_VALUE_TEXT, tl_impl_integer(0),
                                   tl_impl_name_of(value));
}

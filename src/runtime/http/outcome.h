// What the steps of both sides say about a reply.

#pragma once

#include "runtime/tracking/steps.h"

static inline void tl_rt_set_integer(const tl_step* step, const char* key, int64_t value) {
  const TlAttribute attribute = tl_rt_integer_attribute(key, value);
  tl_rt_set_attribute(step->id, &attribute);
}

// The error may be null.
static inline void tl_rt_note_outcome(const tl_step* step, int status, int64_t body_bytes,
                                      const char* error) {
  if (status != 0) tl_rt_set_integer(step, "http.response.status_code", status);
  tl_rt_set_integer(step, "tickline.response_bytes", body_bytes);
  if (error == NULL && status != 0 && status < 500) return;
  if (error == NULL) error = status == 0 ? "no reply" : "server error";
  const TlAttribute attribute = tl_rt_text_attribute("error", tl_impl_name_of(error));
  tl_rt_mark_error(step->id, &attribute);
}

// Whether the wrappers do anything, and what they were asked for.

#pragma once

#include <stdbool.h>

#include "tickline/detail/automatic.h"

typedef struct Options {
  // False until this library's constructor has run. Another copy of the runtime may be starting
  // before that, and its calls must not start a second one.
  bool is_on;
  bool stores_query;
  bool stores_headers;
  bool stores_body;
  uint32_t function_depth;  // 0 is no limit.
} Options;

extern __attribute__((visibility("hidden"))) Options options;

// Unlike tl_is_recording, it does not make a forked child attach, which most never need to.
static inline bool is_active(void) {
  return options.is_on && TL_IMPL_READ_GATE() != TL_IMPL_GATE_OFF;
}

// Just before an event. It is false on the runtime's own threads.
bool thread_is_recorded(void);

#define GROUP(id, name) TL_GROUP_AS(id, name, "Automatic", 100, TL_MODE_NORMAL)
#define RECORDS(group) (is_active() && TL_IMPL_IS_ON(group) && thread_is_recorded())

#pragma once

#include <string.h>

#include "runtime/platform.h"
#include "runtime/settings.h"

// As tl_rt_read_command_line, but only the program's name if its arguments are not to be stored.
static inline size_t tl_rt_stored_command_line(const TlSettings* settings, char* buffer,
                                               size_t capacity_bytes) {
  const size_t bytes = tl_rt_read_command_line(buffer, capacity_bytes);
  return settings->hides_arguments ? strnlen(buffer, bytes) : bytes;
}

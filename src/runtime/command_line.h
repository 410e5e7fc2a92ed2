#pragma once

#include <string.h>

#include "runtime/platform/platform.h"
#include "runtime/settings.h"

// As tl_rt_read_command_line, but only the program's name if its arguments are not to be stored.
static inline size_t tl_rt_stored_command_line(const TlSettings* settings, char* buffer,
                                               size_t capacity_bytes) {
  const size_t bytes = tl_rt_read_command_line(buffer, capacity_bytes);
  if (!settings->hides_arguments) return bytes;
  // A server may have made all of it one word, such as "nginx: worker process".
  size_t end = 0;
  while (end < bytes && buffer[end] != '\0' &&
         (bytes - end < 2 || memcmp(buffer + end, ": ", 2) != 0))
    ++end;
  return end;
}

// A record's payload, gathered from several places.

#pragma once

#include <string.h>

#include "wire/step_records.h"

// It is padded with zeros to whole words.
typedef struct TlPart {
  const void* data;
  size_t bytes;
} TlPart;

// Returns where the words end.
static inline uint64_t* tl_rt_copy_parts(const TlPart* parts, size_t count, uint64_t* target) {
  for (const TlPart* part = parts; part != parts + count; ++part) {
    if (part->bytes == 0) continue;
    const uint32_t words = tl_wire_words(part->bytes);
    target[words - 1] = 0;
    memcpy(target, part->data, part->bytes);
    target += words;
  }
  return target;
}

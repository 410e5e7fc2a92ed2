// A record's payload, gathered from several places.

#pragma once

#include <string.h>

#include "wire/step_records.h"

// It is padded with zeros to whole words.
typedef struct TlPart {
  const void* data;
  size_t bytes;
} TlPart;

// Word by word: memcpy's wide loads would stall on the narrow stores that have just built a record.
static inline void tl_rt_copy_words(const void* source, size_t count, uint64_t* target) {
#pragma GCC unroll 6
  for (size_t index = 0; index < count; ++index) {
    uint64_t word;
    memcpy(&word, (const char*)source + 8 * index, sizeof word);
    __atomic_store_n(&target[index], word, __ATOMIC_RELAXED);
  }
}

// Returns where the words end.
static inline uint64_t* tl_rt_copy_parts(const TlPart* parts, size_t count, uint64_t* target) {
  for (size_t index = 0; index < count; ++index) {
    const TlPart* part = &parts[index];
    const uint32_t words = tl_wire_words(part->bytes);
    if (part->bytes % 8 == 0) {
      tl_rt_copy_words(part->data, words, target);
    } else {
      target[words - 1] = 0;
      memcpy(target, part->data, part->bytes);
    }
    target += words;
  }
  return target;
}

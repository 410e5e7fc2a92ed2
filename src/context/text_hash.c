#include "context/text_hash.h"

// FNV-1a.
uint32_t tl_text_hash(const char* text, size_t size_bytes) {
  if (size_bytes == 0) return 0;
  uint32_t hash = 2166136261U;
  for (size_t at = 0; at < size_bytes; ++at) hash = (hash ^ (unsigned char)text[at]) * 16777619U;
  return hash != 0 ? hash : 1;
}

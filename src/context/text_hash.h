#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Stands for a transaction's name, a device or a network in headers and models. Those are stored
// and sent, so it never changes. It is 0 for an empty text, and for no other.
uint32_t tl_text_hash(const char* text, size_t size_bytes);

#ifdef __cplusplus
}
#endif

// Attributes of steps, and those of the process.

#pragma once

#include "runtime/parts.h"
#include "runtime/tracking/state.h"

typedef struct TlAttribute {
  tl_impl_name key;
  tl_impl_value_type type;
  tl_impl_number number;
  tl_impl_name text;
} TlAttribute;

static inline TlAttribute tl_rt_integer_attribute(const char* key, int64_t value) {
  return (TlAttribute){
      tl_impl_name_of(key), TL_IMPL_VALUE_INTEGER, tl_impl_integer(value), {"", 0}};
}

static inline TlAttribute tl_rt_text_attribute(const char* key, tl_impl_name value) {
  return (TlAttribute){tl_impl_name_of(key), TL_IMPL_VALUE_TEXT, tl_impl_integer(0), value};
}

// Its length, up to the limit. A null text is empty.
size_t tl_rt_text_bytes(tl_impl_name text, size_t most_bytes);

enum { kTlAttributeParts = 3 };
// Fills the header and the parts, which point to it and to the texts. Returns their words.
uint32_t tl_rt_encode_attribute(const TlAttribute* attribute, TlAttributeHeader* header,
                                TlPart* parts);

// Returns false if there is no room. A value of no type removes the key.
bool tl_rt_set_process_attribute(const TlAttribute* attribute);
// As on the wire. Returns how many of the kTlProcessAttributeWords it filled.
uint32_t tl_rt_copy_process_attributes(uint64_t* words);

// The tl_text_hash of the process's text attributes `device` and `network`, or 0.
uint32_t tl_rt_device_hash(void);
uint32_t tl_rt_network_hash(void);

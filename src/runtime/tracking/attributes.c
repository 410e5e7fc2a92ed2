#include "runtime/tracking/attributes.h"

#include <errno.h>

#include "context/text_hash.h"
#include "runtime/platform/platform.h"

size_t tl_rt_text_bytes(tl_impl_name text, size_t most_bytes) {
  if (text.text == NULL) return 0;
  if (text.bytes == TL_IMPL_TERMINATED) return strnlen(text.text, most_bytes);
  return text.bytes < most_bytes ? text.bytes : most_bytes;
}

static uint16_t measure(tl_impl_name text, size_t most_bytes, TlAttributeHeader* header) {
  const size_t bytes = tl_rt_text_bytes(text, most_bytes + 1);
  if (bytes <= most_bytes) return (uint16_t)bytes;
  header->was_cut = 1;
  return (uint16_t)most_bytes;
}

uint32_t tl_rt_encode_attribute(const TlAttribute* attribute, TlAttributeHeader* header,
                                TlPart* parts) {
  *header = (TlAttributeHeader){.type = (uint16_t)attribute->type};
  header->key_bytes = measure(attribute->key, kTlMaxKeyBytes, header);
  if (attribute->type == TL_IMPL_VALUE_TEXT) {
    header->text_bytes = measure(attribute->text, kTlMaxAttributeTextBytes, header);
  } else {
    memcpy(&header->value_bits, &attribute->number.as, sizeof header->value_bits);
  }
  parts[0] = (TlPart){header, sizeof *header};
  parts[1] = (TlPart){attribute->key.text, header->key_bytes};
  parts[2] = (TlPart){attribute->text.text, header->text_bytes};
  return tl_wire_attribute_words(header);
}

uint32_t tl_rt_copy_process_attributes(uint64_t* words) {
  const TlProcessAttributes* all = &tl_rt_tracking()->attributes;
  for (;;) {
    const uint32_t version = __atomic_load_n(&all->version, __ATOMIC_ACQUIRE);
    const uint32_t count = __atomic_load_n(&all->word_counts[version & 1], __ATOMIC_ACQUIRE);
    for (uint32_t at = 0; at < count; ++at) {
      words[at] = __atomic_load_n(&all->words[version & 1][at], __ATOMIC_ACQUIRE);
    }
    if (__atomic_load_n(&all->version, __ATOMIC_RELAXED) == version) return count;
  }
}

static bool is_key(const TlPart* key, const void* text, size_t bytes) {
  return key->bytes == bytes && (bytes == 0 || memcmp(key->data, text, bytes) == 0);
}

// Returns how many words are left.
static uint32_t remove_key(uint64_t* words, uint32_t count, const TlPart* key) {
  for (uint32_t at = 0; at < count;) {
    TlAttributeHeader header;
    memcpy(&header, words + at, sizeof header);
    const uint32_t next = at + tl_wire_attribute_words(&header);
    if (is_key(key, (const char*)(words + at) + sizeof header, header.key_bytes)) {
      memmove(words + at, words + next, (size_t)(count - next) * 8);
      return count - (next - at);
    }
    at = next;
  }
  return count;
}

static void publish(TlProcessAttributes* all, const uint64_t* words, uint32_t count) {
  const uint32_t version = __atomic_load_n(&all->version, __ATOMIC_RELAXED) + 1;
  for (uint32_t at = 0; at < count; ++at) {
    __atomic_store_n(&all->words[version & 1][at], words[at], __ATOMIC_RELEASE);
  }
  __atomic_store_n(&all->word_counts[version & 1], count, __ATOMIC_RELEASE);
  __atomic_store_n(&all->version, version, __ATOMIC_RELEASE);
}

static void note_hash(TlProcessAttributes* all, const TlPart* key, const TlPart* text) {
  const uint32_t hash = tl_text_hash(text->data, text->bytes);
  if (is_key(key, "device", 6)) __atomic_store_n(&all->device_hash, hash, __ATOMIC_RELAXED);
  if (is_key(key, "network", 7)) __atomic_store_n(&all->network_hash, hash, __ATOMIC_RELAXED);
}

bool tl_rt_set_process_attribute(const TlAttribute* attribute) {
  TlAttributeHeader header;
  TlPart parts[kTlAttributeParts];
  const uint32_t attribute_words = tl_rt_encode_attribute(attribute, &header, parts);
  const uint32_t added_words = attribute->type == TL_IMPL_VALUE_NONE ? 0 : attribute_words;

  TlProcessAttributes* all = &tl_rt_tracking()->attributes;
  const int saved_errno = errno;
  while (__atomic_exchange_n(&all->is_being_written, 1, __ATOMIC_ACQUIRE) != 0) tl_rt_sleep(20000);
  errno = saved_errno;
  uint64_t words[kTlProcessAttributeWords];
  const uint32_t kept_words = remove_key(words, tl_rt_copy_process_attributes(words), &parts[1]);
  const bool fits = kept_words + added_words <= kTlProcessAttributeWords;
  if (fits) {
    if (added_words != 0) tl_rt_copy_parts(parts, kTlAttributeParts, words + kept_words);
    publish(all, words, kept_words + added_words);
    note_hash(all, &parts[1], &parts[2]);
  }
  __atomic_store_n(&all->is_being_written, 0, __ATOMIC_RELEASE);
  return fits;
}

uint32_t tl_rt_device_hash(void) {
  return __atomic_load_n(&tl_rt_tracking()->attributes.device_hash, __ATOMIC_RELAXED);
}

uint32_t tl_rt_network_hash(void) {
  return __atomic_load_n(&tl_rt_tracking()->attributes.network_hash, __ATOMIC_RELAXED);
}

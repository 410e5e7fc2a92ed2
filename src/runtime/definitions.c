#include "runtime/definitions.h"

#include <string.h>

#include "runtime/arguments.h"

enum { kBuckets = 1 << 15, kFrugalBuckets = 1 << 11, kBucketsPerPage = 1024 };
// Rationed names get a quarter of the arena, up to this: some 40,000 of them.
enum { kMaxRationedUnits = (4 << 20) / kTlDefinitionUnitBytes };

static char* arena;
static uint32_t arena_units;
// No entry before this is free. It may lag behind entries that are still being claimed.
static uint32_t first_free_unit = kTlFirstDefinition;
static uint32_t rationed_units;
// Heads of lists that only ever grow at the front.
static uint32_t buckets[kBuckets];
static uint32_t bucket_mask = kBuckets - 1;

typedef struct Content {
  const TlDefinitionKey* key;
  tl_impl_name name;
  tl_impl_name file;
  tl_impl_name function;
  bool name_was_cut;
  uint32_t hash;
} Content;

static TlDefinition* entry_at(uint32_t id) {
  return (TlDefinition*)(arena + (size_t)id * kTlDefinitionUnitBytes);
}

static char* text_of(TlDefinition* entry) {
  return (char*)(entry + 1) + entry->argument_count * sizeof(TlArgumentPlan);
}

// The result may be one byte over the limit, to show that there was more.
static tl_impl_name measure(const char* text, size_t bytes, const char* if_null) {
  if (text == NULL) return (tl_impl_name){if_null, strlen(if_null)};
  if (bytes == TL_IMPL_TERMINATED) bytes = strnlen(text, kTlMaxNameBytes + 1);
  return (tl_impl_name){text, bytes <= kTlMaxNameBytes ? bytes : kTlMaxNameBytes + 1};
}

static uint64_t mix(uint64_t hash, uint64_t value) {
  hash = (hash ^ value) * 0x9e3779b97f4a7c15;
  return hash ^ hash >> 32;
}

static uint64_t mix_text(uint64_t hash, tl_impl_name text) {
  size_t at = 0;
  uint64_t word;
  for (; at + sizeof word <= text.bytes; at += sizeof word) {
    memcpy(&word, text.text + at, sizeof word);
    hash = mix(hash, word);
  }
  for (word = 1; at < text.bytes; ++at) word = word << 8 | (unsigned char)text.text[at];
  return mix(hash, word);
}

static Content content_of(const TlDefinitionKey* key) {
  Content content = {key, measure(key->name.text, key->name.bytes, "(null)"), {"", 0}, {"", 0}};
  content.name_was_cut = content.name.bytes > kTlMaxNameBytes;
  content.name.bytes -= content.name_was_cut;
  uint64_t hash =
      mix((uint64_t)key->group << 32 | key->kind, (uint64_t)key->place << 32 | key->number);
  if (key->file != NULL || key->function != NULL) {
    content.file = measure(key->file, TL_IMPL_TERMINATED, "");
    content.function = measure(key->function, TL_IMPL_TERMINATED, "");
    hash = mix_text(mix_text(hash, content.file), content.function);
  }
  content.hash = (uint32_t)mix_text(hash, content.name);
  return content;
}

static bool take_equal(const char** stored, size_t stored_bytes, tl_impl_name text) {
  const char* start = *stored;
  *stored += stored_bytes;
  return stored_bytes == text.bytes &&
         (text.bytes == 0 || memcmp(start, text.text, text.bytes) == 0);
}

static bool holds(TlDefinition* entry, const Content* content) {
  const TlDefinitionKey* key = content->key;
  const char* text = text_of(entry);
  return entry->hash == content->hash && entry->kind == key->kind && entry->place == key->place &&
         entry->number == key->number && entry->traits == (uint16_t)key->traits &&
         entry->group == key->group && take_equal(&text, entry->name_bytes, content->name) &&
         take_equal(&text, entry->file_bytes, content->file) &&
         take_equal(&text, entry->function_bytes, content->function);
}

// Searches a list from `first` up to `last`, and returns 0 if the content is not there.
static uint32_t find(uint32_t first, uint32_t last, const Content* content) {
  for (uint32_t id = first; id != last && id != 0 && id < arena_units;
       id = entry_at(id)->next_in_bucket) {
    if (holds(entry_at(id), content)) return id;
  }
  return 0;
}

static uint32_t claim(uint32_t units) {
  uint32_t id = __atomic_load_n(&first_free_unit, __ATOMIC_RELAXED);
  for (;;) {
    if ((uint64_t)id + units > arena_units) return kTlNoRoomDefinition;
    uint32_t extent = 0;
    if (__atomic_compare_exchange_n(&entry_at(id)->extent, &extent, units << 1, false,
                                    __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
      break;
    }
    id += extent > 1 ? extent >> 1 : arena_units;
  }
  uint32_t known = __atomic_load_n(&first_free_unit, __ATOMIC_RELAXED);
  while (known < id + units &&
         !__atomic_compare_exchange_n(&first_free_unit, &known, id + units, true, __ATOMIC_RELAXED,
                                      __ATOMIC_RELAXED)) {
  }
  return id;
}

static uint32_t append(const Content* content) {
  const TlDefinitionKey* key = content->key;
  TlArgumentPlan plan[kTlMaxArguments] = {{0}};
  uint32_t argument_count = key->kind == kTlDefineStat ? sizeof(TlStatState) / sizeof *plan : 0;
  if (key->kind == kTlDefineFormat) argument_count = tl_rt_plan_arguments(content->name, plan);
  const size_t bytes = sizeof(TlDefinition) + argument_count * sizeof *plan + content->name.bytes +
                       content->file.bytes + content->function.bytes;
  const uint32_t units = (uint32_t)((bytes + kTlDefinitionUnitBytes - 1) / kTlDefinitionUnitBytes);
  const uint32_t id = claim(units);
  if (id == kTlNoRoomDefinition) return id;

  TlDefinition* entry = entry_at(id);
  entry->place = key->place;
  entry->number = key->number;
  entry->traits = (uint16_t)key->traits;
  entry->group = key->group;
  entry->pool = key->pool;
  entry->kind = (uint8_t)key->kind;
  entry->argument_count = (uint8_t)argument_count;
  entry->name_bytes = (uint16_t)content->name.bytes;
  entry->file_bytes = (uint16_t)content->file.bytes;
  entry->function_bytes = (uint16_t)content->function.bytes;
  entry->name_was_cut = content->name_was_cut;
  entry->hash = content->hash;
  memcpy(entry + 1, plan, argument_count * sizeof *plan);
  char* text = text_of(entry);
  memcpy(text, content->name.text, content->name.bytes);
  text += content->name.bytes;
  memcpy(text, content->file.text, content->file.bytes);
  memcpy(text + content->file.bytes, content->function.text, content->function.bytes);
  __atomic_store_n(&entry->extent, units << 1 | kTlDefinitionReady, __ATOMIC_RELEASE);
  return id;
}

static bool ration_is_spent(void) {
  const uint32_t units = __atomic_load_n(&rationed_units, __ATOMIC_RELAXED);
  return units >= kMaxRationedUnits || units >= arena_units / 4;
}

static uint32_t define(const TlDefinitionKey* key, bool is_rationed) {
  const Content content = content_of(key);
  uint32_t* bucket = &buckets[content.hash & bucket_mask];
  uint32_t head = __atomic_load_n(bucket, __ATOMIC_ACQUIRE);
  uint32_t found = find(head, 0, &content);
  if (found != 0) return found;

  if (is_rationed && ration_is_spent()) return kTlNoRoomDefinition;
  const uint32_t id = append(&content);
  if (id == kTlNoRoomDefinition) return id;
  if (is_rationed) {
    const uint32_t units = __atomic_load_n(&entry_at(id)->extent, __ATOMIC_RELAXED) >> 1;
    __atomic_fetch_add(&rationed_units, units, __ATOMIC_RELAXED);
  }
  // If another thread adds the same content first, its entry wins and this one is never used.
  while (found == 0) {
    const uint32_t searched = head;
    entry_at(id)->next_in_bucket = head;
    if (__atomic_compare_exchange_n(bucket, &head, id, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) {
      return id;
    }
    found = find(head, searched, &content);
  }
  return found;
}

uint32_t tl_rt_define(const TlDefinitionKey* key) {
  return define(key, false);
}

uint32_t tl_rt_define_rationed(const TlDefinitionKey* key) {
  return define(key, true);
}

uint32_t tl_rt_site_of_name(uint32_t site) {
  if (site < kTlFirstDefinition) return site;
  const tl_impl_name name = {text_of(entry_at(site)), entry_at(site)->name_bytes};
  return define(&(TlDefinitionKey){.kind = kTlDefineSite, .name = name}, false);
}

TlDefinition* tl_rt_definition(uint32_t id) {
  return id >= kTlFirstDefinition ? entry_at(id) : NULL;
}

const char* tl_rt_definition_text(const TlDefinition* definition) {
  return text_of((TlDefinition*)definition);
}

uint64_t tl_rt_arena_used_bytes(void) {
  return (uint64_t)first_free_unit * kTlDefinitionUnitBytes;
}

void tl_rt_move_arena(const TlSegment* segment) {
  const char* const inherited = arena;
  arena = (char*)segment->header + segment->layout.arena_offset;
  arena_units = (uint32_t)(segment->layout.arena_bytes / kTlDefinitionUnitBytes);
  if (inherited == NULL) {
    if (segment->is_frugal) bucket_mask = kFrugalBuckets - 1;
    // Else the first use of nearly every site would fault a page of these, twice.
    for (uint32_t at = 0; at <= bucket_mask; at += kBucketsPerPage)
      *(volatile uint32_t*)&buckets[at] = 0;
    return;
  }
  memcpy(arena, inherited, (size_t)tl_rt_arena_used_bytes());
  for (uint32_t id = kTlFirstDefinition; id < first_free_unit && entry_at(id)->extent > 1;
       id += entry_at(id)->extent >> 1) {
    entry_at(id)->frames_begun = 0;
    if (entry_at(id)->kind == kTlDefineStat) memset(entry_at(id) + 1, 0, sizeof(TlStatState));
  }
}

#include "runtime/http/serving.h"

#include <string.h>

#include "context/trace_headers.h"
#include "runtime/module/process_wide.h"
#include "runtime/tracking/steps.h"

enum {
  kFewestSlots = 64,
  kMostSlots = 16384,
  kCrowdedRun = 8,  // With so many busy slots in a row, more are taken into use.
  kServingWords = 7,
  kVendorWords = (kTlOtherVendorsBytes + 7) / 8,
};

typedef struct Slot {
  uint32_t number;  // 0 while it is written. Its low bits are the slot's place.
  uint32_t is_busy;
  uint64_t words[kServingWords];
} Slot;

// Copies of the library of any version share it, so its layout stays. Only the pages in use cost
// memory.
typedef struct Table {
  uint32_t turn;
  uint32_t further_slots;
  Slot slots[kMostSlots];
  uint64_t other_vendors[kMostSlots][kVendorWords];
} Table;

_Static_assert(sizeof(TlServing) <= sizeof(uint64_t[kServingWords]), "a slot is too small");

static Table* the_table(void) {
  static Table mine;
  return tl_rt_process_wide(kTlSlotHttp, &mine);
}

// A reader may meet a writer, and then finds the slot's number changed.
static void store_words(uint64_t* words, const void* from, size_t size_bytes) {
  for (size_t at = 0; at < size_bytes; at += 8) {
    uint64_t word = 0;
    memcpy(&word, (const char*)from + at, size_bytes - at < 8 ? size_bytes - at : 8);
    __atomic_store_n(&words[at / 8], word, __ATOMIC_RELEASE);
  }
}

static void load_words(const uint64_t* words, void* to, size_t size_bytes) {
  for (size_t at = 0; at < size_bytes; at += 8) {
    const uint64_t word = __atomic_load_n(&words[at / 8], __ATOMIC_ACQUIRE);
    memcpy((char*)to + at, &word, size_bytes - at < 8 ? size_bytes - at : 8);
  }
}

bool tl_rt_serving(TlServing* serving) {
  return tl_rt_find_serving(tl_rt_context()->serving, serving, NULL);
}

bool tl_rt_find_serving(uint32_t number, TlServing* serving, char* other_vendors) {
  if (number == 0) return false;
  const Table* table = the_table();
  const uint32_t place = number % kMostSlots;
  load_words(table->slots[place].words, serving, sizeof *serving);
  if (other_vendors != NULL) {
    load_words(table->other_vendors[place], other_vendors, serving->other_vendors_bytes);
    other_vendors[serving->other_vendors_bytes] = '\0';
  }
  return __atomic_load_n(&table->slots[place].number, __ATOMIC_ACQUIRE) == number;
}

// Slots are taken in turn, so that work which outlives its request finds it for a while yet.
static bool claim_slot(Table* table, uint32_t* place) {
  for (uint32_t tries = 1; tries <= kMostSlots; ++tries) {
    uint32_t further = __atomic_load_n(&table->further_slots, __ATOMIC_RELAXED);
    const uint32_t slots = kFewestSlots + further;
    *place = __atomic_fetch_add(&table->turn, 1, __ATOMIC_RELAXED) % slots;
    if (__atomic_exchange_n(&table->slots[*place].is_busy, 1, __ATOMIC_ACQUIRE) == 0) return true;
    if (tries % kCrowdedRun == 0 && slots < kMostSlots &&
        __atomic_compare_exchange_n(&table->further_slots, &further, further + slots, false,
                                    __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
      __atomic_store_n(&table->turn, slots, __ATOMIC_RELAXED);
    }
  }
  return false;
}

uint32_t tl_rt_add_serving(const TlServing* serving, const char* other_vendors) {
  Table* table = the_table();
  uint32_t place = 0;
  if (!claim_slot(table, &place)) return 0;
  Slot* slot = &table->slots[place];
  const uint32_t uses = __atomic_exchange_n(&slot->number, 0, __ATOMIC_ACQ_REL) / kMostSlots;
  const uint32_t number = (uses % (UINT32_MAX / kMostSlots) + 1) * kMostSlots + place;
  store_words(slot->words, serving, sizeof *serving);
  store_words(table->other_vendors[place], other_vendors, serving->other_vendors_bytes);
  __atomic_store_n(&slot->number, number, __ATOMIC_RELEASE);
  return number;
}

void tl_rt_end_serving(uint32_t number) {
  if (number == 0) return;
  __atomic_store_n(&the_table()->slots[number % kMostSlots].is_busy, 0, __ATOMIC_RELEASE);
}

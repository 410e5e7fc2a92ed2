// The records of transactions and fibers. The rules of records.h hold here too.
//
// A step's begin, attributes and end name it by its id, and may come from different threads.
// Attributes are the last `attribute_words` of their record, so that fields can still be appended.

#pragma once

#include <stddef.h>

#include "tickline/transactions.h"  // Its categories, types and endings go on the wire as they are.
#include "wire/records.h"

typedef enum TlStepKind {
  kTlStepAction = 0,
  kTlStepWork = 1,
  kTlStepHandOff = 2,
  kTlStepWait = 3,
  kTlStepSignal = 4,
  kTlStepUpdate = 5,
  kTlStepFailure = 6,
  kTlStepAbandon = 7,
  kTlStepRequest = 8,
  kTlStepServe = 9,
} TlStepKind;

// Bits of TlStepRecord::kind, above the TlStepKind.
enum {
  kTlStepKindMask = 31,
  kTlStepIsNotAwaited = 32,  // Its parent goes on without it.
  kTlStepIsInstant = 64,     // No end follows.
  kTlStepIsResumed = 128,    // It runs apart from its parent.
};

typedef struct TlStepRecord {
  uint64_t trace_high;
  uint64_t trace_low;
  uint64_t id;
  uint64_t parent;
  int64_t time_ns;
  uint32_t site;
  uint8_t kind;
  uint8_t category;
  uint16_t attribute_words;
} TlStepRecord;

typedef struct TlSignalRecord {
  TlStepRecord step;
  uint64_t object;
} TlSignalRecord;

// The recorder finds a wait's cause among the signals of its transaction for its objects.
typedef struct TlStepEndRecord {
  uint64_t id;
  int64_t time_ns;
  uint64_t object;  // What a wait waited for, or else the step that ended this one; or 0.
  uint32_t ending;  // A tl_impl_ending.
  uint32_t reserved;
} TlStepEndRecord;

// A further object of a wait.
typedef struct TlWaitedForRecord {
  uint64_t id;
  uint64_t object;
} TlWaitedForRecord;

typedef struct TlStepAttributeRecord {
  uint64_t id;
  uint32_t is_error;  // The step has failed.
  uint32_t attribute_words;
} TlStepAttributeRecord;

enum { kTlMaxKeyBytes = 256, kTlMaxAttributeTextBytes = 2048 };

// Followed by the key and then the text, each padded to whole words.
typedef struct TlAttributeHeader {
  uint16_t type;  // A tl_impl_value_type.
  uint16_t was_cut;
  uint16_t key_bytes;
  uint16_t text_bytes;
  uint64_t value_bits;  // An int64_t or a double.
} TlAttributeHeader;

// Each time is on the monotonic clock of the machine that took it: the first and the last on the
// asker's.
typedef struct TlClockProbeRecord {
  uint64_t asker;
  uint64_t answerer;
  int64_t sent_ns;
  int64_t received_ns;
  int64_t answered_ns;
  int64_t returned_ns;
} TlClockProbeRecord;

// The thread's zones are this stack's from here to the next such record or the end of the chunk.
typedef struct TlFiberRecord {
  uint64_t fiber;  // 0 for the thread's own stack.
  uint32_t name;   // A site.
  uint32_t run;    // Counts the fiber's records on all threads, so that a lost one shows.
  uint32_t depth;
  uint32_t reserved;
} TlFiberRecord;

static inline uint32_t tl_wire_words(size_t bytes) {
  return (uint32_t)((bytes + 7) / 8);
}

static inline uint32_t tl_wire_attribute_words(const TlAttributeHeader* header) {
  return tl_wire_words(sizeof *header) + tl_wire_words(header->key_bytes) +
         tl_wire_words(header->text_bytes);
}

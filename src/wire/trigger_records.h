// The record of a trigger, kTlRecordTrigger. The rules of records.h hold here too.

#pragma once

#include "wire/records.h"

typedef enum TlTriggerKind {
  kTlTriggerCall = 0,         // The text is the program's reason.
  kTlTriggerFrame = 1,        // The text is the name of the set, with its path.
  kTlTriggerUnderrun = 2,     // The name of the loop, with its path.
  kTlTriggerTransaction = 3,  // The name of its root.
  kTlTriggerSignal = 4,       // The name of the signal, as "SIGUSR1".
  kTlTriggerCrash = 5,        // The same, or another cause.
  kTlTriggerExit = 6,         // The text may be empty.
  // These two are no triggers. Only the outermost hold of a process is written.
  kTlTriggerHold = 7,
  kTlTriggerRelease = 8,
} TlTriggerKind;

enum { kTlMaxTriggerTextBytes = 256 };

// The text is the last words of the record, padded with zeros, so fields can still be appended.
typedef struct TlTriggerRecord {
  uint32_t kind;
  uint32_t text_bytes;
  int64_t time_ns;      // When what was late ended, or kTlTimeOfWord.
  int64_t duration_ns;  // How long that took, and its budget or period. Else both are 0.
  int64_t limit_ns;
  uint64_t trace_high;  // Of a transaction.
  uint64_t trace_low;
} TlTriggerRecord;

// The triggers that one drain has found. Threads' events come in no order of time, so only after
// the drain is it known which of them fell into a hold. Part of the sender's work.

#pragma once

#include <stdbool.h>

#include "wire/trigger_records.h"

typedef struct TlCandidate {
  TlTriggerRecord record;  // With a real time.
  uint32_t name;           // A definition, or 0.
  bool is_recorded;        // The program wrote it.
} TlCandidate;

void tl_rt_start_candidates(void);
void tl_rt_add_candidate(TlCandidate candidate);
// The earliest that no hold or pause overlaps. Returns false if there is none left.
bool tl_rt_take_candidate(TlCandidate* candidate);

void tl_rt_note_hold(int64_t time_ns, bool is_held);
// After a drain to the end, with what was so before it: the record of a change may have been lost.
void tl_rt_confirm_hold(int64_t time_ns, bool is_held);
void tl_rt_note_pause(int64_t start_ns, int64_t end_ns);

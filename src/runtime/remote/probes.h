// Asks the recorder for its time. Probes go in short bursts, each right after the recorder has
// acknowledged something, so the link is awake and empty.

#pragma once

#include "runtime/remote/part.h"

void tl_rt_start_probes(void);
// For each connection.
void tl_rt_probe_recorder(uint64_t clock_identity);
// Each may add packets to the part, which should be sent at once.
void tl_rt_probe_after_traffic(TlStreamPart* part, int64_t now_ns);
void tl_rt_take_probe_answer(TlStreamPart* part, TlPacketReader answer, int64_t returned_ns);

// Whether an answer is awaited, and the clock has had fewer than this many.
bool tl_rt_awaits_probe(uint32_t wanted_answers);

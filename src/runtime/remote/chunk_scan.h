// The recorder's side of the chunk protocol in wire/segment.h, for a process that drains itself.

#pragma once

#include "runtime/remote/batch.h"
#include "runtime/transport/transport.h"

// Returns false if there is no memory.
bool tl_rt_start_scans(const TlSegment* segment);

// Notes how far each chunk is committed. Returns the bytes that have yet to be taken.
uint64_t tl_rt_scan_chunks(void);
// Batches what the scan found. Returns whether it has taken all.
bool tl_rt_take_chunks(const TlBatchFrame* frame);
// Gives back the memory that a burst has touched.
void tl_rt_trim_chunks(void);

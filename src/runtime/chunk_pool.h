// The program's side of the chunk protocol in wire/segment.h.

#pragma once

#include <stdbool.h>

#include "wire/segment.h"

// Returns a chunk with room for this many words after its header, or null if events must be
// dropped. Under --lossless it waits for one, as long as waiting can help.
TlChunkHeader* tl_rt_take_chunk(uint32_t words, TlRegionIndex earned);
void tl_rt_open_chunk(TlChunkHeader* chunk, const TlChunkOrigin* origin);
void tl_rt_close_chunk(TlChunkHeader* chunk, TlChunkState state);
// With its header.
// What a thread earns by filling this chunk quickly.
TlRegionIndex tl_rt_next_size(const TlChunkHeader* chunk);
uint32_t tl_rt_chunk_words(const TlChunkHeader* chunk);

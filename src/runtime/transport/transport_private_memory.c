// The segment of a process whose own sender thread drains it.

#include "runtime/platform/platform.h"
#include "runtime/transport/transport.h"
#include "wire/definition.h"

enum {
  kPageBytes = 4096,
  kSmallChunkBytes = 4096,
  // Holds the largest record. With larger ones, a thread that was busy once would touch them all.
  kLargeChunkBytes = 32 << 10,
};

static TlSegmentLayout plan_layout(uint64_t pool_bytes, uint64_t least_arena_bytes) {
  uint64_t arena_bytes = 8 * pool_bytes < kTlMaxArenaBytes ? 8 * pool_bytes : kTlMaxArenaBytes;
  if (arena_bytes < least_arena_bytes) arena_bytes = least_arena_bytes;
  arena_bytes = (arena_bytes + kPageBytes - 1) / kPageBytes * kPageBytes;
  const uint64_t large_count = pool_bytes / 4 * 3 / kLargeChunkBytes;
  uint64_t small_count = (pool_bytes - large_count * kLargeChunkBytes) / kSmallChunkBytes;
  if (small_count > kTlMaxChunksPerRegion) small_count = kTlMaxChunksPerRegion;

  const uint64_t arena_offset = (sizeof(TlSegmentHeader) / kPageBytes + 1) * kPageBytes;
  const uint64_t small_offset = arena_offset + arena_bytes;
  const uint64_t large_offset = small_offset + small_count * kSmallChunkBytes;
  const uint64_t table_offset = large_offset + large_count * kLargeChunkBytes;
  return (TlSegmentLayout){
      .total_bytes = table_offset + sizeof(TlStatTable),
      .stat_table_offset = table_offset,
      .arena_offset = arena_offset,
      .arena_bytes = arena_bytes,
      .regions = {{small_offset, kSmallChunkBytes, (uint32_t)small_count},
                  {large_offset, kLargeChunkBytes, (uint32_t)large_count},
                  {table_offset, kLargeChunkBytes, 0}},
  };
}

bool tl_rt_attach_privately(const TlSettings* settings, uint64_t least_arena_bytes,
                            void (*fill)(const TlSegment* segment), TlSegment* segment) {
  // Only its switches are used, and a forked child goes on with its copy of them.
  static TlSegmentHeader steady_header;
  *segment = (TlSegment){.steady_header = &steady_header, .is_frugal = true};
  for (uint64_t bytes = settings->buffer_bytes; bytes >= kTlMinBufferBytes; bytes /= 2) {
    segment->layout = plan_layout(bytes, least_arena_bytes);
    segment->header = tl_rt_map_zeros((size_t)segment->layout.total_bytes);
    if (segment->header == NULL) continue;
    fill(segment);
    return true;
  }
  return false;
}

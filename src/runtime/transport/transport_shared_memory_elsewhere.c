// The recorder runs only on Linux, so no other system has one on the same machine.

#include "runtime/platform/platform.h"
#include "runtime/transport/transport.h"

bool tl_rt_attach(const TlSettings* settings, TlClockKind clock, uint64_t least_arena_bytes,
                  void (*fill)(const TlSegment* segment), TlSegment* segment) {
  (void)settings, (void)clock, (void)least_arena_bytes, (void)fill, (void)segment;
  return false;
}

void tl_rt_release_segment(const TlSegment* segment) {
  tl_rt_unmap(segment->header, (size_t)segment->layout.total_bytes);
}

bool tl_rt_recorder_is_gone(const TlSettings* settings) {
  (void)settings;
  return true;
}

// How a segment comes to be, and reaches a recorder.

#pragma once

#include "runtime/settings.h"
#include "wire/segment.h"

typedef struct TlSegment {
  TlSegmentHeader* header;  // At the start of the memory.
  // The same, at an address that a forked child's segment takes over: groups point into it.
  TlSegmentHeader* steady_header;
  TlSegmentLayout layout;
  bool is_frugal;  // Memory counts for more than a page fault: touch nothing ahead of its use.
} TlSegment;

// Makes a segment whose arena has at least this size, lets `fill` write to it, and hands it to the
// recorder. Returns false if there is no recorder or no memory; then the segment must not be used.
bool tl_rt_attach(const TlSettings* settings, TlClockKind clock, uint64_t least_arena_bytes,
                  void (*fill)(const TlSegment* segment), TlSegment* segment);
// The same for a process that drains itself: the memory is its own, and goes to nobody.
bool tl_rt_attach_privately(const TlSettings* settings, uint64_t least_arena_bytes,
                            void (*fill)(const TlSegment* segment), TlSegment* segment);
void tl_rt_release_segment(const TlSegment* segment);

// Costs a few system calls, but never waits.
bool tl_rt_recorder_is_gone(const TlSettings* settings);

// For a process that recorders attach to, on Linux. Returns the segment's descriptor, or -1.
int tl_rt_create_kept_segment(const TlSettings* settings, uint64_t least_arena_bytes,
                              void (*fill)(const TlSegment* segment), TlSegment* segment);
bool tl_rt_send_segment(int socket_fd, const TlSettings* settings, TlClockKind clock,
                        const TlSegment* segment, int segment_fd);

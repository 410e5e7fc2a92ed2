// One connection's or one file's share of the run: the outbox, with what a reader needs first.

#pragma once

#include "runtime/remote/packet.h"
#include "wire/segment.h"

enum { kTlMaxUnreadyDefinitions = 32, kTlPartOwnBytes = 20 << 10 };

typedef struct TlStreamPart {
  uint64_t position;         // In the outbox, of the packet that is being sent or comes next.
  size_t packet_sent_bytes;  // Of that packet.
  uint64_t defined_until;    // The packets before this position have had their definitions.
  uint32_t next_definition;
  uint32_t last_file_definition;
  uint32_t unready_count;
  uint32_t unready[kTlMaxUnreadyDefinitions];
  uint32_t group_count;
  uint8_t group_bits[kTlMaxGroups];
  // Packets that belong to this part alone.
  size_t own_sent_bytes;
  size_t own_bytes;
  uint8_t own[kTlPartOwnBytes];
} TlStreamPart;

// Draws a new run's number, and returns it.
uint64_t tl_rt_start_run(void);

// It starts at the head of the outbox.
void tl_rt_begin_part(TlStreamPart* part, uint64_t number, const char* token);
// The bytes to send next: whole packets, less what was sent of them. Returns 0 if there are none.
size_t tl_rt_part_next(TlStreamPart* part, const uint8_t** bytes);
void tl_rt_part_sent(TlStreamPart* part, size_t bytes);

static inline bool tl_rt_part_is_in_own(const TlStreamPart* part) {
  return part->own_bytes != 0 && part->packet_sent_bytes == 0;
}

// Whether a short packet of the part's own can be added. It goes out between two of the outbox.
bool tl_rt_part_has_room(const TlStreamPart* part);
TlPacketWriter tl_rt_part_begin_packet(TlStreamPart* part, TlPacketType type);
void tl_rt_part_end_packet(TlStreamPart* part, TlPacketWriter* packet);

// Writes and reads the packets of wire/stream.h. A writer's caller sees to the room.

#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "wire/stream.h"

typedef struct TlPacketWriter {
  uint8_t* start;
  uint8_t* at;
} TlPacketWriter;

TlPacketWriter tl_rt_begin_packet(uint8_t* start, TlPacketType type);
// Returns the size of the whole packet.
size_t tl_rt_end_packet(TlPacketWriter* packet);

static inline void tl_rt_put_number(TlPacketWriter* packet, uint64_t value) {
  uint8_t* at = packet->at;
  for (; value >= 0x80; value >>= 7) *at++ = (uint8_t)(value | 0x80);
  *at++ = (uint8_t)value;
  packet->at = at;
}

static inline void tl_rt_put_signed(TlPacketWriter* packet, int64_t value) {
  tl_rt_put_number(packet, tl_wire_zigzag(value));
}

void tl_rt_put_text(TlPacketWriter* packet, const char* text, size_t bytes);
// Against a row of a TlWordHistory, which it updates.
void tl_rt_put_words(TlPacketWriter* packet, const uint64_t* words, uint32_t count, uint64_t* row);

// A field beyond the end reads as 0, or as empty.
typedef struct TlPacketReader {
  const uint8_t* at;
  const uint8_t* end;
} TlPacketReader;

// These need only the packet's head.
static inline size_t tl_rt_packet_bytes(const uint8_t* start) {
  return kTlPacketHeadBytes + (start[1] | (size_t)start[2] << 8) + kTlPacketCheckBytes;
}

static inline TlPacketReader tl_rt_read_packet(const uint8_t* start) {
  return (TlPacketReader){start + kTlPacketHeadBytes,
                          start + tl_rt_packet_bytes(start) - kTlPacketCheckBytes};
}

bool tl_rt_packet_is_sound(const uint8_t* start);
uint64_t tl_rt_take_number(TlPacketReader* packet);
// The text has no terminator.
const char* tl_rt_take_text(TlPacketReader* packet, size_t* bytes);

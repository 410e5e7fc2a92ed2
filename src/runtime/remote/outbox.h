// The run's numbered packets, from when they are made until a recorder or a file has them. A
// position counts bytes from the start of the run.

#pragma once

#include "runtime/remote/packet.h"

// Starts a run, with the size of its ring or 0. Returns false if there is no memory.
bool tl_rt_outbox_start(uint64_t ring_bytes);

// Whether a packet of any size fits.
bool tl_rt_outbox_has_room(void);
// Writes the packet's number. It may be left unended, and then never was.
TlPacketWriter tl_rt_outbox_begin(TlPacketType type);
void tl_rt_outbox_end(TlPacketWriter* packet);

uint64_t tl_rt_outbox_head(void);
uint64_t tl_rt_outbox_tail(void);
// Valid until the next call of tl_rt_outbox_has_room().
const uint8_t* tl_rt_outbox_at(uint64_t position);
// The clock packet that holds at the head, or null if that is the first.
const uint8_t* tl_rt_outbox_clock(void);
// Forgets the packets that come before both the number and the position.
void tl_rt_outbox_release(uint64_t number, uint64_t position);

static inline uint64_t tl_rt_outbox_held_bytes(void) {
  return tl_rt_outbox_tail() - tl_rt_outbox_head();
}

bool tl_rt_outbox_is_half_full(void);
// Gives back the memory that a burst has touched.
void tl_rt_outbox_trim(void);

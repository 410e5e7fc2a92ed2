#include "runtime/remote/outbox.h"

#include <string.h>

#include "runtime/platform/platform.h"

enum { kUsualBytes = 2 << 20, kMaxClockBytes = 128, kKeptBytes = 64 << 10 };

static uint8_t* memory;

static struct Outbox {
  size_t capacity_bytes;
  bool is_ring;
  uint64_t base;  // The position of the memory's first byte.
  uint64_t head;
  uint64_t tail;
  uint64_t head_number;
  uint64_t tail_number;
  uint64_t touched_bytes;
  uint8_t clock[kMaxClockBytes];
} box;

bool tl_rt_outbox_start(uint64_t ring_bytes) {
  box = (struct Outbox){.capacity_bytes = ring_bytes != 0 ? (size_t)ring_bytes : kUsualBytes,
                        .is_ring = ring_bytes != 0};
  if (memory == NULL) memory = tl_rt_map_zeros(box.capacity_bytes);
  return memory != NULL;
}

bool tl_rt_outbox_has_room(void) {
  // Moving down as soon as that is cheap keeps to the pages that are touched already.
  const uint64_t held_bytes = box.tail - box.head;
  const bool is_at_end = box.tail - box.base + kTlMaxPacketBytes > box.capacity_bytes;
  if (box.head - box.base >= held_bytes || (box.is_ring && is_at_end && box.head != box.base)) {
    memmove(memory, tl_rt_outbox_at(box.head), (size_t)held_bytes);
    box.base = box.head;
  }
  return box.tail - box.base + kTlMaxPacketBytes <= box.capacity_bytes;
}

TlPacketWriter tl_rt_outbox_begin(TlPacketType type) {
  TlPacketWriter packet = tl_rt_begin_packet(memory + (box.tail - box.base), type);
  tl_rt_put_number(&packet, box.tail_number);
  return packet;
}

void tl_rt_outbox_end(TlPacketWriter* packet) {
  box.tail += tl_rt_end_packet(packet);
  ++box.tail_number;
  if (box.tail - box.base > box.touched_bytes) box.touched_bytes = box.tail - box.base;
}

uint64_t tl_rt_outbox_head(void) {
  return box.head;
}

uint64_t tl_rt_outbox_tail(void) {
  return box.tail;
}

const uint8_t* tl_rt_outbox_at(uint64_t position) {
  return memory + (position - box.base);
}

const uint8_t* tl_rt_outbox_clock(void) {
  return box.clock[0] == kTlPacketClock ? box.clock : NULL;
}

void tl_rt_outbox_release(uint64_t number, uint64_t position) {
  for (; box.head_number < number && box.head < position; ++box.head_number) {
    const uint8_t* packet = tl_rt_outbox_at(box.head);
    if (packet[0] == kTlPacketClock) memcpy(box.clock, packet, tl_rt_packet_bytes(packet));
    box.head += tl_rt_packet_bytes(packet);
  }
}

bool tl_rt_outbox_is_half_full(void) {
  return box.tail - box.base >= box.capacity_bytes / 2;
}

void tl_rt_outbox_trim(void) {
  if (box.head != box.tail || box.touched_bytes <= kKeptBytes) return;
  tl_rt_give_back(memory, box.capacity_bytes);
  box.touched_bytes = 0;
}

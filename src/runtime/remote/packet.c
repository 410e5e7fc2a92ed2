#include "runtime/remote/packet.h"

#include <string.h>

// That of zlib. Only the sender's work calls it, which is under one lock.
static uint32_t crc32_of(const uint8_t* bytes, size_t count) {
  static uint32_t table[256];
  if (table[255] == 0) {
    for (uint32_t index = 0; index < 256; ++index) {
      uint32_t value = index;
      for (int bit = 0; bit < 8; ++bit) value = value >> 1 ^ (value & 1 ? 0xedb88320 : 0);
      table[index] = value;
    }
  }
  uint32_t crc = UINT32_MAX;
  for (size_t at = 0; at < count; ++at) crc = crc >> 8 ^ table[(crc ^ bytes[at]) & 0xff];
  return ~crc;
}

TlPacketWriter tl_rt_begin_packet(uint8_t* start, TlPacketType type) {
  start[0] = (uint8_t)type;
  return (TlPacketWriter){start, start + kTlPacketHeadBytes};
}

size_t tl_rt_end_packet(TlPacketWriter* packet) {
  const size_t bytes = (size_t)(packet->at - packet->start);
  packet->start[1] = (uint8_t)(bytes - kTlPacketHeadBytes);
  packet->start[2] = (uint8_t)((bytes - kTlPacketHeadBytes) >> 8);
  const uint32_t crc = crc32_of(packet->start, bytes);
  for (int index = 0; index < kTlPacketCheckBytes; ++index)
    *packet->at++ = (uint8_t)(crc >> 8 * index);
  return bytes + kTlPacketCheckBytes;
}

void tl_rt_put_text(TlPacketWriter* packet, const char* text, size_t bytes) {
  tl_rt_put_number(packet, bytes);
  memcpy(packet->at, text, bytes);
  packet->at += bytes;
}

void tl_rt_put_words(TlPacketWriter* packet, const uint64_t* words, uint32_t count, uint64_t* row) {
  uint8_t* at = packet->at;
  for (uint32_t index = 0; index < count; ++index) {
    uint64_t change = words[index];
    if (index < kTlHistoryWords) {
      change ^= row[index];
      row[index] = words[index];
    }
    uint8_t* const mask = at++;
    unsigned bits = 0;
    for (unsigned bit = 1; change != 0; bit <<= 1, change >>= 8) {
      *at = (uint8_t)change;
      bits |= *at != 0 ? bit : 0;
      at += *at != 0;
    }
    *mask = (uint8_t)bits;
  }
  packet->at = at;
}

bool tl_rt_packet_is_sound(const uint8_t* start) {
  const size_t bytes = tl_rt_packet_bytes(start) - kTlPacketCheckBytes;
  uint32_t crc = 0;
  for (int index = 0; index < kTlPacketCheckBytes; ++index)
    crc |= (uint32_t)start[bytes + index] << 8 * index;
  return crc == crc32_of(start, bytes);
}

uint64_t tl_rt_take_number(TlPacketReader* packet) {
  uint64_t value = 0;
  for (unsigned shift = 0; shift < 64 && packet->at < packet->end; shift += 7) {
    const uint8_t byte = *packet->at++;
    value |= (uint64_t)(byte & 0x7f) << shift;
    if (byte < 0x80) break;
  }
  return value;
}

const char* tl_rt_take_text(TlPacketReader* packet, size_t* bytes) {
  const uint64_t wanted = tl_rt_take_number(packet);
  const char* text = (const char*)packet->at;
  *bytes = wanted <= (uint64_t)(packet->end - packet->at) ? (size_t)wanted : 0;
  packet->at += *bytes;
  return text;
}

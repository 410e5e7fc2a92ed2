#include "record/remote/stream_packets.hpp"

#include <zlib.h>

#include <bit>
#include <utility>

namespace tickline::record {
namespace {

std::uint32_t checksum(std::string_view bytes) {
  return crc32(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

std::uint32_t little_endian(std::string_view bytes) {
  std::uint32_t value = 0;
  for (std::size_t at = 0; at < bytes.size(); ++at)
    value |= std::uint32_t{static_cast<std::uint8_t>(bytes[at])} << 8 * at;
  return value;
}

[[noreturn]] void throw_out_of_range() {
  throw StreamError("a packet holds a number that is out of range");
}

}  // namespace

void Fields::throw_too_short() {
  throw StreamError("a packet is too short for its fields");
}

std::uint64_t Fields::long_number(std::uint8_t first) {
  std::uint64_t value = first & 0x7fU;
  for (unsigned shift = 7; shift < 64; shift += 7) {
    const std::uint8_t next = byte();
    value |= std::uint64_t{next & 0x7fU} << shift;
    if (next < 0x80) return value;
  }
  throw_out_of_range();
}

std::uint64_t Fields::number(std::uint64_t limit) {
  const std::uint64_t value = number();
  if (value > limit) throw_out_of_range();
  return value;
}

std::string_view Fields::text(std::size_t max_bytes) {
  const std::size_t bytes = number(max_bytes);
  if (bytes > bytes_left()) throw_too_short();
  at_ += bytes;
  return {at_ - bytes, bytes};
}

void Fields::words(std::span<std::uint64_t> words, std::uint64_t* row) {
  for (std::size_t index = 0; index < words.size(); ++index) {
    std::uint64_t word = 0;
    for (unsigned mask = byte(); mask != 0; mask &= mask - 1)
      word |= std::uint64_t{byte()} << 8 * std::countr_zero(mask);
    words[index] = index < kTlHistoryWords ? row[index] ^= word : word;
  }
}

void PacketSplitter::add(std::string_view bytes) {
  bytes_.erase(0, std::exchange(at_, 0));
  bytes_.append(bytes);
}

void PacketSplitter::shrink() {
  add({});
  bytes_.shrink_to_fit();
}

std::optional<StreamPacket> PacketSplitter::next() {
  std::string_view rest = std::string_view(bytes_).substr(at_);
  if (taken_bytes_ == 0) {
    if (!std::string_view(TL_STREAM_MAGIC).starts_with(rest.substr(0, kTlStreamMagicBytes)))
      throw StreamError("these are not the bytes of a Tickline program");
    if (rest.size() < kTlStreamMagicBytes) return std::nullopt;
    rest.remove_prefix(kTlStreamMagicBytes);
    at_ += kTlStreamMagicBytes;
    taken_bytes_ = kTlStreamMagicBytes;
  }
  if (rest.size() < kTlPacketHeadBytes) return std::nullopt;
  const std::size_t checked_bytes = kTlPacketHeadBytes + little_endian(rest.substr(1, 2));
  if (rest.size() < checked_bytes + kTlPacketCheckBytes) return std::nullopt;
  if (checksum(rest.substr(0, checked_bytes)) !=
      little_endian(rest.substr(checked_bytes, kTlPacketCheckBytes))) {
    throw StreamError("a packet has a wrong checksum");
  }
  at_ += checked_bytes + kTlPacketCheckBytes;
  taken_bytes_ += checked_bytes + kTlPacketCheckBytes;
  return StreamPacket{static_cast<std::uint8_t>(rest[0]),
                      rest.substr(kTlPacketHeadBytes, checked_bytes - kTlPacketHeadBytes)};
}

PacketBuilder& PacketBuilder::number(std::uint64_t value) {
  for (; value >= 0x80; value >>= 7) bytes_ += static_cast<char>(value | 0x80);
  bytes_ += static_cast<char>(value);
  return *this;
}

PacketBuilder& PacketBuilder::text(std::string_view value) {
  return number(value.size()).raw(value);
}

PacketBuilder& PacketBuilder::raw(std::string_view bytes) {
  bytes_ += bytes;
  return *this;
}

std::string PacketBuilder::finish() const {
  const std::size_t payload_bytes = bytes_.size() - kTlPacketHeadBytes;
  if (payload_bytes > UINT16_MAX) throw Error("too much to send to a program at once");
  std::string packet = bytes_;
  packet[1] = static_cast<char>(payload_bytes);
  packet[2] = static_cast<char>(payload_bytes >> 8);
  const std::uint32_t sum = checksum(packet);
  for (int index = 0; index < kTlPacketCheckBytes; ++index)
    packet += static_cast<char>(sum >> 8 * index);
  return packet;
}

}  // namespace tickline::record

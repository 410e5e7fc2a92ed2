#pragma once

// What one end of a connection sends, as pieces. A piece is a packet's type and payload, and gets
// its size and checksum here.

#include "fuzz/target.hpp"
#include "record/remote/stream_packets.hpp"

namespace tickline::fuzz {

// No packet has these types.
inline constexpr char kPausePiece = 0;     // Its next byte is a number of seconds.
inline constexpr char kRawPiece = '\x7f';  // The rest goes as it is.

// The piece is not empty.
inline std::string bytes_to_send(std::string_view piece) {
  if (piece[0] == kRawPiece) return std::string(piece.substr(1));
  return record::PacketBuilder(piece[0]).raw(piece.substr(1)).finish();
}

inline std::int64_t pause_ns(std::string_view piece) {
  return piece.size() < 2 ? 0 : static_cast<std::uint8_t>(piece[1]) * 1'000'000'000LL;
}

inline std::string piece_of(const record::PacketBuilder& builder) {
  const std::string packet = builder.finish();
  return packet[0] + packet.substr(kTlPacketHeadBytes,
                                   packet.size() - kTlPacketHeadBytes - kTlPacketCheckBytes);
}

inline record::PacketBuilder packet(TlPacketType type,
                                    std::initializer_list<std::uint64_t> numbers = {}) {
  record::PacketBuilder builder(type);
  for (const std::uint64_t number : numbers) builder.number(number);
  return builder;
}

// For what the other end sends, which no input may damage.
inline std::optional<record::StreamPacket> next_sound_packet(record::PacketSplitter& splitter) {
  try {
    return splitter.next();
  } catch (const record::StreamError& error) {
    require(false, error.what());
    return std::nullopt;
  }
}

}  // namespace tickline::fuzz

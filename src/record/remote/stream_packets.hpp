#pragma once

// The framing of wire/stream.h.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "model/error.hpp"
#include "wire/stream.h"

namespace tickline::record {

// The bytes make no sense from here on. Its text is the cause, and holds none of them.
class StreamError : public Error {
 public:
  using Error::Error;
};

// Reads a payload's fields in turn. Each throws a StreamError beyond the end.
class Fields {
 public:
  explicit Fields(std::string_view payload) : at_(payload.data()), end_(at_ + payload.size()) {}

  std::uint64_t number() {
    const std::uint8_t first = byte();
    return first < 0x80 ? first : long_number(first);
  }
  // Also throws if it is above the limit.
  std::uint64_t number(std::uint64_t limit);
  std::int64_t signed_number() { return tl_wire_unzigzag(number()); }
  std::string_view text(std::size_t max_bytes);
  // Against a row of a TlWordHistory, which it updates.
  void words(std::span<std::uint64_t> words, std::uint64_t* row);

  std::size_t bytes_left() const { return end_ - at_; }

 private:
  std::uint8_t byte() {
    if (at_ == end_) throw_too_short();
    return *at_++;
  }
  std::uint64_t long_number(std::uint8_t first);
  [[noreturn]] static void throw_too_short();

  const char* at_;
  const char* end_;
};

struct StreamPacket {
  std::uint8_t type;
  std::string_view payload;
};

// Cuts a program's bytes into packets.
class PacketSplitter {
 public:
  // It ends the life of the packets so far.
  void add(std::string_view bytes);
  // Nothing until a whole one is here. Throws a StreamError at a wrong magic or checksum.
  std::optional<StreamPacket> next();
  // Frees the memory of the packets so far.
  void shrink();

  std::size_t waiting_bytes() const { return bytes_.size() - at_; }
  std::uint64_t taken_bytes() const { return taken_bytes_; }

 private:
  std::string bytes_;
  std::size_t at_ = 0;
  std::uint64_t taken_bytes_ = 0;
};

class PacketBuilder {
 public:
  explicit PacketBuilder(std::uint8_t type) : bytes_(kTlPacketHeadBytes, static_cast<char>(type)) {}

  PacketBuilder& number(std::uint64_t value);
  PacketBuilder& text(std::string_view value);
  PacketBuilder& raw(std::string_view bytes);
  // Throws an Error if it is too long.
  std::string finish() const;

 private:
  std::string bytes_;
};

}  // namespace tickline::record

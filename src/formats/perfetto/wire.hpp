#pragma once

// Protobuf's encoding, and its text.

#include <bit>
#include <cstdint>
#include <exception>
#include <string>
#include <string_view>
#include <vector>

#include "formats/perfetto/causes.hpp"

namespace tickline::formats::perfetto {

struct Malformed : std::exception {
  explicit Malformed(bool is_short) : is_cut_off(is_short) {}

  bool is_cut_off;  // More bytes might have made it whole.
};

// Walks the fields of a message. A field of an unexpected wire type reads as 0 or as empty.
class Field {
 public:
  explicit Field(std::string_view message) : rest_(message) {}

  // Returns false after the last. This and the next two throw Malformed.
  bool next();
  // For a repeated field, packed or not. They stop adding once the list is over kMaxListItems.
  void append_varints(std::vector<std::uint64_t>& list) const;
  void append_fixed64s(std::vector<std::uint64_t>& list) const;

  std::uint32_t number() const { return number_; }
  bool has_bytes() const { return bytes_.data() != nullptr; }
  std::string_view bytes() const { return bytes_; }
  std::uint64_t uint64() const { return value_; }
  std::uint32_t uint32() const { return static_cast<std::uint32_t>(value_); }
  std::int64_t int64() const { return static_cast<std::int64_t>(value_); }
  std::int32_t int32() const { return static_cast<std::int32_t>(value_); }
  double real() const { return std::bit_cast<double>(value_); }
  bool truth() const { return value_ != 0; }

 private:
  std::string_view rest_;
  std::uint32_t number_ = 0;
  std::uint64_t value_ = 0;
  std::string_view bytes_;
};

// Removes a varint from the front. Throws Malformed.
std::uint64_t take_varint(std::string_view& bytes);

// Where in the file a problem would be.
struct Spot {
  Problems& problems;
  std::int64_t position;

  void note(const Cause& cause) const { problems.note(cause, position); }
  // The bytes as UTF-8 that fits.
  std::string text(std::string_view bytes, std::size_t max_bytes = kMaxTextBytes) const;
};

}  // namespace tickline::formats::perfetto

#pragma once

// Values as bytes in this machine's own layout. Only the process that packed them reads them, so
// nothing is checked.

#include <cstring>
#include <string>
#include <string_view>

#include "model/short_text.hpp"

namespace tickline::formats {

class Packer {
 public:
  // Appends room for exactly the bytes that will be put.
  Packer(std::string& packed, std::size_t bytes) {
    packed.append(bytes, '\0');
    out_ = packed.data() + packed.size() - bytes;
  }

  template <typename Value>
  void put(const Value& value) {
    std::memcpy(out_, &value, sizeof value);
    out_ += sizeof value;
  }
  void put_bytes(std::string_view bytes) { out_ = copy_text(bytes, out_); }
  template <typename Length>
  void put_text(std::string_view text) {
    put(static_cast<Length>(text.size()));
    put_bytes(text);
  }

 private:
  char* out_;
};

class Unpacker {
 public:
  explicit Unpacker(std::string_view packed) : rest_(packed) {}

  template <typename Value>
  Value take() {
    Value value;
    std::memcpy(&value, take_bytes(sizeof value).data(), sizeof value);
    return value;
  }
  std::string_view take_bytes(std::size_t count) {
    const std::string_view bytes(rest_.data(), count);
    rest_.remove_prefix(count);
    return bytes;
  }
  template <typename Length>
  std::string_view take_text() {
    return take_bytes(take<Length>());
  }
  std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
};

}  // namespace tickline::formats

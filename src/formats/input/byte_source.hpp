#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tickline::formats {

// Bytes that can be read once, in order.
class ByteSource {
 public:
  virtual ~ByteSource() = default;

  // Fills a start of `into`, which has room for any character, and returns its size: 0 at the end.
  virtual std::size_t read(std::span<char> into) = 0;
  // Why the bytes ended before they should have, or "".
  virtual std::string damage() const = 0;
};

// A sliding view of a source.
class Window {
 public:
  explicit Window(std::unique_ptr<ByteSource> source) : source_(std::move(source)) {}

  // The bytes at hand: at least `min_bytes`, unless the source ends first. Valid until the next
  // call of peek.
  std::string_view peek(std::size_t min_bytes = 1) {
    if (end_ - begin_ < min_bytes && !ended_) refill(min_bytes);
    return {buffer_.data() + begin_, end_ - begin_};
  }
  void consume(std::size_t bytes) {
    begin_ += bytes;
    offset_ += bytes;
  }
  // How many bytes were consumed.
  std::uint64_t offset() const { return offset_; }
  std::string damage() const { return source_->damage(); }
  // To put another source around it, before the first peek.
  std::unique_ptr<ByteSource> take_source() { return std::move(source_); }

 private:
  void refill(std::size_t min_bytes);

  std::unique_ptr<ByteSource> source_;
  std::vector<char> buffer_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  std::uint64_t offset_ = 0;
  bool ended_ = false;
};

}  // namespace tickline::formats

#include "formats/input/byte_source.hpp"

#include <cstring>

namespace tickline::formats {
namespace {

// Small enough that the bytes are still in the processor's cache when they are used.
constexpr std::size_t kReadBytes = 128U << 10;

}  // namespace

void Window::refill(std::size_t min_bytes) {
  if (buffer_.size() < min_bytes + kReadBytes) buffer_.resize(min_bytes + kReadBytes);
  std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
  end_ -= begin_;
  begin_ = 0;
  while (end_ < min_bytes && !ended_) {
    const std::size_t bytes = source_->read({buffer_.data() + end_, kReadBytes});
    ended_ = bytes == 0;
    end_ += bytes;
  }
}

}  // namespace tickline::formats

#pragma once

#include <atomic>
#include <functional>
#include <string>

#include "formats/input/byte_source.hpp"

namespace tickline::formats {

// The decompressed contents of a file, a pipe or standard input ("-"). Offsets count those bytes.
class Input {
 public:
  explicit Input(const std::string& path);
  // Contents that are decompressed already, and the packed_bytes() of where they came from.
  Input(std::string name, std::unique_ptr<ByteSource> contents,
        std::function<std::uint64_t()> packed_bytes = {})
      : name_(std::move(name)),
        packed_bytes_(std::move(packed_bytes)),
        window_(std::move(contents)) {}
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;

  // For formats that are text: from here on the contents are UTF-8 with no byte-order mark.
  void decode_as_text();

  // As in Window.
  std::string_view peek(std::size_t min_bytes = 1) { return window_.peek(min_bytes); }
  void consume(std::size_t bytes) { window_.consume(bytes); }
  std::uint64_t offset() const { return window_.offset(); }
  std::string damage() const { return window_.damage(); }

  // The path, or "standard input".
  const std::string& name() const { return name_; }
  // Negative if the size is not known. Any thread may ask.
  double share_read() const;
  // The size of the file as it lies on disk; of a pipe, what has come so far.
  std::uint64_t packed_bytes() const;
  // Throws Error("<name>: <cause>"), and adds the damage if there is any.
  [[noreturn]] void refuse(const std::string& cause) const;

 private:
  std::unique_ptr<ByteSource> open(const std::string& path);

  std::string name_;
  std::uint64_t file_bytes_ = 0;
  std::atomic<std::uint64_t> read_bytes_ = 0;
  std::function<std::uint64_t()> packed_bytes_;
  Window window_;
};

}  // namespace tickline::formats

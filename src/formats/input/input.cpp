#include "formats/input/input.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "formats/input/decompress.hpp"
#include "formats/input/expansion.hpp"
#include "formats/input/text_encoding.hpp"
#include "model/error.hpp"
#include "model/file.hpp"

namespace tickline::formats {
namespace {

// A download may compress a compressed file again.
constexpr int kMaxCompressionLayers = 2;

class FileSource : public ByteSource {
 public:
  FileSource(FileDescriptor file, std::string name, std::atomic<std::uint64_t>& read_bytes)
      : file_(std::move(file)), name_(std::move(name)), read_bytes_(read_bytes) {}

  std::size_t read(std::span<char> into) override {
    while (true) {
      const ssize_t bytes = ::read(file_.get(), into.data(), into.size());
      if (bytes >= 0) {
        read_bytes_ += bytes;
        return bytes;
      }
      if (errno == EAGAIN) {
        // Whoever shares the pipe has made it non-blocking.
        pollfd readable{.fd = file_.get(), .events = POLLIN};
        poll(&readable, 1, -1);
      } else if (errno != EINTR) {
        throw_system_error(name_);
      }
    }
  }

  std::string damage() const override { return {}; }

 private:
  FileDescriptor file_;
  std::string name_;
  std::atomic<std::uint64_t>& read_bytes_;
};

// Passes on what one layer of compression gives, and refuses a bomb.
class BoundedSource : public ByteSource {
 public:
  BoundedSource(std::unique_ptr<ByteSource> unpacked, const Input& input)
      : unpacked_(std::move(unpacked)), input_(input) {}

  std::size_t read(std::span<char> into) override {
    if (expands_too_far(input_.packed_bytes(), unpacked_bytes_)) {
      throw Error(fmt::format("{}: it unpacks to {}; if it is a real trace, unpack it first",
                              input_.name(), kExpansionLimit));
    }
    const std::size_t bytes = unpacked_->read(into);
    unpacked_bytes_ += bytes;
    return bytes;
  }

  std::string damage() const override { return unpacked_->damage(); }

 private:
  std::unique_ptr<ByteSource> unpacked_;
  const Input& input_;
  std::uint64_t unpacked_bytes_ = 0;
};

}  // namespace

Input::Input(const std::string& path)
    : name_(path == "-" ? "standard input" : path),
      packed_bytes_([this] { return std::max<std::uint64_t>(file_bytes_, read_bytes_); }),
      window_(open(path)) {
  for (int layer = 0; layer < kMaxCompressionLayers; ++layer) {
    if (!decompress(window_)) break;
    window_ = Window(std::make_unique<BoundedSource>(window_.take_source(), *this));
  }
}

std::unique_ptr<ByteSource> Input::open(const std::string& path) {
  FileDescriptor file(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                  : ::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status {};
  if (!file || fstat(file.get(), &status) != 0) throw_system_error(name_);
  if (S_ISDIR(status.st_mode)) throw Error(name_ + ": this is a folder, not a trace file");
  if (S_ISREG(status.st_mode)) file_bytes_ = status.st_size;
  return std::make_unique<FileSource>(std::move(file), name_, read_bytes_);
}

void Input::decode_as_text() {
  convert_to_utf8(window_);
}

double Input::share_read() const {
  if (file_bytes_ == 0) return -1;
  return std::min(1.0, static_cast<double>(read_bytes_) / static_cast<double>(file_bytes_));
}

std::uint64_t Input::packed_bytes() const {
  return packed_bytes_ ? packed_bytes_() : offset();
}

void Input::refuse(const std::string& cause) const {
  const std::string found = damage();
  throw Error(name_ + ": " + cause + (found.empty() ? "" : "; " + found));
}

}  // namespace tickline::formats

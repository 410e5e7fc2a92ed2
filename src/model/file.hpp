#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>

namespace tickline {

// Owns a file descriptor.
class FileDescriptor {
 public:
  FileDescriptor() = default;
  explicit FileDescriptor(int fd) : fd_(fd) {}
  FileDescriptor(FileDescriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  FileDescriptor& operator=(FileDescriptor other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~FileDescriptor();

  int get() const { return fd_; }
  explicit operator bool() const { return fd_ >= 0; }

 private:
  int fd_ = -1;
};

// $TMPDIR, or else a folder that is on disk rather than in memory.
std::string temporary_folder();

// Working space on disk. It has no name, so nothing is left behind however the process ends.
// Threads may read and write different parts at once. Failures throw an Error that names the
// folder.
class ScratchFile {
 public:
  explicit ScratchFile(std::string folder = temporary_folder());

  void write(std::uint64_t offset, std::span<const std::byte> bytes);
  void read(std::uint64_t offset, std::span<std::byte> bytes) const;
  // Gives the disk space of a part back, where the file system can.
  void discard(std::uint64_t offset, std::uint64_t size_bytes);

 private:
  std::string folder_;
  FileDescriptor file_;
};

}  // namespace tickline

#pragma once

#include <sys/types.h>

#include <array>
#include <chrono>
#include <span>

#include "model/file.hpp"

namespace tickline::server {

// One client's socket, which bounds the size of each request and the time that it may take to come.
class Connection {
 public:
  explicit Connection(FileDescriptor socket) : socket_(std::move(socket)) {}

  // Returns false if the client stays idle.
  bool await_request();
  // As recv(), but a request that passes a limit seems to end there.
  ssize_t read(std::span<char> into);
  // Returns false unless all was sent.
  bool write(std::span<const char> bytes);

  bool is_past_size_limit() const { return is_past_size_limit_; }
  // Of the request, with its line break.
  std::size_t longest_line_bytes() const { return longest_line_bytes_; }
  bool has_hung_up() const;
  int descriptor() const { return socket_.get(); }

 private:
  using Clock = std::chrono::steady_clock;

  bool wait_for(short events, Clock::time_point deadline) const;

  FileDescriptor socket_;
  std::array<char, 4096> buffer_{};
  std::span<char> unread_;
  std::size_t request_bytes_ = 0;
  std::size_t line_bytes_ = 0;
  std::size_t longest_line_bytes_ = 0;
  Clock::time_point request_deadline_;
  bool is_past_size_limit_ = false;
};

}  // namespace tickline::server

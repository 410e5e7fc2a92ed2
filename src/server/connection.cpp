#include "server/connection.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

namespace tickline::server {
namespace {

using namespace std::chrono_literals;

// A browser sends the cookies of every server on localhost.
constexpr std::size_t kMaxRequestBytes = 256 << 10;
// An open connection holds one of the server's threads.
constexpr auto kMaxIdleTime = 5s;
constexpr auto kMaxRequestTime = 10s;

}  // namespace

bool Connection::wait_for(short events, Clock::time_point deadline) const {
  pollfd watched{socket_.get(), events, 0};
  while (true) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
    const int ready = poll(&watched, 1, std::max(static_cast<int>(left.count()), 0));
    if (ready >= 0 || errno != EINTR) return ready > 0;
  }
}

bool Connection::await_request() {
  if (unread_.empty() && !wait_for(POLLIN, Clock::now() + kMaxIdleTime)) return false;
  request_bytes_ = line_bytes_ = longest_line_bytes_ = 0;
  request_deadline_ = Clock::now() + kMaxRequestTime;
  return true;
}

ssize_t Connection::read(std::span<char> into) {
  if (request_bytes_ >= kMaxRequestBytes) {
    is_past_size_limit_ = true;
    return 0;
  }
  if (unread_.empty()) {
    if (!wait_for(POLLIN, request_deadline_)) return -1;
    const ssize_t bytes =
        TEMP_FAILURE_RETRY(recv(socket_.get(), buffer_.data(), buffer_.size(), MSG_DONTWAIT));
    if (bytes <= 0) return bytes;
    unread_ = std::span(buffer_).first(bytes);
  }
  const std::size_t count = std::min(into.size(), unread_.size());
  std::copy_n(unread_.begin(), count, into.begin());
  unread_ = unread_.subspan(count);
  request_bytes_ += count;
  for (const char byte : into.first(count)) {
    longest_line_bytes_ = std::max(longest_line_bytes_, ++line_bytes_);
    if (byte == '\n') line_bytes_ = 0;
  }
  return static_cast<ssize_t>(count);
}

bool Connection::write(std::span<const char> bytes) {
  while (!bytes.empty()) {
    const ssize_t sent =
        send(socket_.get(), bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    if (sent >= 0) {
      bytes = bytes.subspan(sent);
    } else if ((errno != EAGAIN && errno != EINTR) ||
               !wait_for(POLLOUT, Clock::now() + kMaxIdleTime)) {
      return false;
    }
  }
  return true;
}

bool Connection::has_hung_up() const {
  return wait_for(POLLRDHUP, Clock::now());
}

}  // namespace tickline::server

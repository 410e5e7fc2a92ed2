#include "connection.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <ctime>

namespace photos {
namespace {

constexpr std::size_t kPacketBytes = 4096;
constexpr std::size_t kMaxQueuedPackets = 4096;
constexpr std::int64_t kRetryNs = 1'000'000;

std::int64_t to_ns(const timespec& time) {
  return time.tv_sec * std::int64_t{1'000'000'000} + time.tv_nsec;
}

// Also tells when the bytes really came, which on a busy machine is well before they are read.
ssize_t receive_stamped(int socket, iovec buffer, std::int64_t& arrival_ns) {
  alignas(cmsghdr) char control[CMSG_SPACE(sizeof(timespec))];
  msghdr header{.msg_iov = &buffer,
                .msg_iovlen = 1,
                .msg_control = control,
                .msg_controllen = sizeof control};
  const ssize_t size_bytes = recvmsg(socket, &header, MSG_DONTWAIT);
  arrival_ns = real_time_ns();
  if (const cmsghdr* stamp = size_bytes > 0 ? CMSG_FIRSTHDR(&header) : nullptr) {
    timespec time{};
    std::memcpy(&time, CMSG_DATA(stamp), sizeof time);
    arrival_ns = to_ns(time);
  }
  return size_bytes;
}

// The word that follows the text, or "-".
std::string word_after(const std::string& request, std::string_view text, const char* stops) {
  const std::size_t found = request.find(text);
  if (found == std::string::npos) return "-";
  const std::size_t start = found + text.size();
  const std::string word = request.substr(start, request.find_first_of(stops, start) - start);
  return word.empty() ? "-" : word;
}

}  // namespace

std::int64_t real_time_ns() {
  timespec now{};
  clock_gettime(CLOCK_REALTIME, &now);
  return to_ns(now);
}

Connection::Connection(Link& link, int client, int service)
    : link_(link), up_{link.up, client, service}, down_{link.down, service, client} {}

Connection::~Connection() {
  log_exchange();
  close(up_.from);
  close(down_.from);
}

pollfd Connection::interest(const Flow& flow) {
  return {flow.has_ended || flow.packets.size() > kMaxQueuedPackets ? -1 : flow.from, POLLIN, 0};
}

std::int64_t Connection::next_due_ns() const {
  std::int64_t due_ns = INT64_MAX;
  for (const Flow* flow : {&up_, &down_}) {
    if (!flow->packets.empty()) due_ns = std::min(due_ns, flow->packets.front().due_ns);
  }
  return due_ns;
}

bool Connection::advance(bool is_client_readable, bool is_service_readable) {
  if (is_client_readable) receive(up_);
  if (is_service_readable) receive(down_);
  if (!deliver(up_) || !deliver(down_)) return false;
  return !(up_.has_ended && up_.packets.empty() && down_.has_ended && down_.packets.empty());
}

void Connection::receive(Flow& flow) {
  char buffer[16 * kPacketBytes];
  std::int64_t arrival_ns = 0;
  const ssize_t size_bytes = receive_stamped(flow.from, {buffer, sizeof buffer}, arrival_ns);
  if (size_bytes < 0 && (errno == EAGAIN || errno == EINTR)) return;
  if (size_bytes <= 0) {
    flow.has_ended = true;
    flow.packets.push_back({arrival_ns + flow.direction.draw_delay_ns(), {}});
    return;
  }

  const std::string_view bytes(buffer, size_bytes);
  if (&flow == &up_ && down_.message.size_bytes > 0) log_exchange();
  if (&flow == &up_ && request_start_.size() < kPacketBytes) request_start_ += bytes;
  Message& message = flow.message;
  if (message.size_bytes == 0) message.delay_ns = flow.direction.draw_delay_ns();
  message.size_bytes += bytes.size();
  message.arrived_ns = arrival_ns;
  for (std::size_t at = 0; at < bytes.size(); at += kPacketBytes) {
    const std::string_view packet = bytes.substr(at, kPacketBytes);
    flow.packets.push_back({flow.direction.transmit(arrival_ns, packet.size()) + message.delay_ns,
                            std::string(packet)});
  }
}

bool Connection::deliver(Flow& flow) {
  while (!flow.packets.empty()) {
    Packet& packet = flow.packets.front();
    const std::int64_t now_ns = real_time_ns();
    if (packet.due_ns > now_ns) break;
    if (packet.bytes.empty()) {
      shutdown(flow.to, SHUT_WR);
    } else {
      const ssize_t sent_bytes =
          send(flow.to, packet.bytes.data(), packet.bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
      if (sent_bytes < 0 && errno != EAGAIN && errno != EINTR) return false;
      packet.bytes.erase(0, std::max<ssize_t>(sent_bytes, 0));
      flow.message.left_ns = now_ns;
    }
    if (!packet.bytes.empty()) {
      packet.due_ns = now_ns + kRetryNs;
      break;
    }
    flow.packets.pop_front();
  }
  return true;
}

void Connection::log_exchange() {
  if (up_.message.size_bytes > 0) {
    const auto added_ns = [](const Message& message) {
      return std::max<std::int64_t>(message.left_ns - message.arrived_ns, 0);
    };
    std::printf("%s %s %s %zu %" PRId64 " %zu %" PRId64 "\n", link_.network.c_str(),
                word_after(request_start_, " ", " ?\r\n").c_str(),
                word_after(request_start_, "traceparent: 00-", "- \r\n").c_str(),
                up_.message.size_bytes, added_ns(up_.message), down_.message.size_bytes,
                added_ns(down_.message));
    std::fflush(stdout);
  }
  up_.message = down_.message = {};
  request_start_.clear();
}

}  // namespace photos

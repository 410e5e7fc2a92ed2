#include "remote/relay.hpp"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <poll.h>

#include <array>
#include <deque>
#include <random>

#include "model/error.hpp"

namespace tickline::test {
namespace {

using namespace std::chrono_literals;
using SteadyClock = std::chrono::steady_clock;

sockaddr_in loopback(int port) {
  return {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

FileDescriptor open_socket() {
  FileDescriptor opened(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const int on = 1;
  setsockopt(opened.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  return opened;
}

struct Parcel {
  SteadyClock::time_point due;
  std::string bytes;  // Empty for the end.
};

}  // namespace

FileDescriptor connect_to(const std::string& address) {
  FileDescriptor opened = open_socket();
  const sockaddr_in target = loopback(std::stoi(address.substr(address.rfind(':') + 1)));
  if (connect(opened.get(), reinterpret_cast<const sockaddr*>(&target), sizeof target) != 0)
    return {};
  return opened;
}

Relay::Relay(std::string target, Delay delay)
    : target_(std::move(target)), delay_(delay), listener_(open_socket()) {
  sockaddr_in own = loopback(0);
  socklen_t bytes = sizeof own;
  if (bind(listener_.get(), reinterpret_cast<sockaddr*>(&own), bytes) != 0 ||
      listen(listener_.get(), 4) != 0 ||
      getsockname(listener_.get(), reinterpret_cast<sockaddr*>(&own), &bytes) != 0) {
    throw_system_error("the relay cannot listen");
  }
  address_ = "127.0.0.1:" + std::to_string(ntohs(own.sin_port));
  thread_ = std::thread([this] {
    while (!stops_) {
      pollfd waiting{listener_.get(), POLLIN, 0};
      if (poll(&waiting, 1, 20) != 1) continue;
      const FileDescriptor program(accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC));
      const FileDescriptor recorder = target_.empty() ? FileDescriptor() : connect_to(target_);
      ++connections;
      if (recorder) carry(program, recorder);
    }
  });
}

Relay::~Relay() {
  stops_ = true;
  thread_.join();
}

std::string Relay::sent_up() const {
  const std::lock_guard lock(mutex_);
  return sent_up_;
}

void Relay::carry(const FileDescriptor& program, const FileDescriptor& recorder) {
  std::mt19937 random(connections);
  std::uniform_int_distribution<std::int64_t> jitter_us(0, delay_.jitter.count());
  const std::array ends{program.get(), recorder.get()};
  std::array<pollfd, 2> sources{{{ends[0], POLLIN, 0}, {ends[1], POLLIN, 0}}};
  std::array<std::deque<Parcel>, 2> lanes;
  std::array<char, 8192> buffer{};
  for (std::size_t carried_bytes = 0; !stops_;) {
    SteadyClock::duration wait = 20ms;
    for (std::size_t lane = 0; lane < 2; ++lane) {
      for (auto& parcels = lanes[lane]; !parcels.empty(); parcels.pop_front()) {
        const auto& [due, bytes] = parcels.front();
        if (const auto left = due - SteadyClock::now(); left > 0ms) {
          wait = std::min(wait, left);
          break;
        }
        if (lane == 0) carried_bytes += bytes.size();
        if (bytes.empty() || carried_bytes > break_after_bytes) return;
        send(ends[1 - lane], bytes.data(), bytes.size(), MSG_NOSIGNAL);
      }
    }
    const timespec timeout{0, std::chrono::nanoseconds(wait).count()};
    ppoll(sources.data(), sources.size(), &timeout, nullptr);
    for (std::size_t lane = 0; lane < 2; ++lane) {
      if (sources[lane].revents == 0) continue;
      const ssize_t bytes = std::max<ssize_t>(recv(ends[lane], buffer.data(), buffer.size(), 0), 0);
      if (bytes == 0) sources[lane].fd = -1;
      if (const std::lock_guard lock(mutex_); lane == 0) sent_up_.append(buffer.data(), bytes);
      lanes[lane].push_back(
          {SteadyClock::now() + delay_.base + std::chrono::microseconds(jitter_us(random)),
           std::string(buffer.data(), bytes)});
    }
  }
}

}  // namespace tickline::test

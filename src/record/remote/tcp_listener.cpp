#include "record/remote/tcp_listener.hpp"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <netdb.h>
#include <netinet/tcp.h>

#include <array>
#include <memory>

#include "model/error.hpp"
#include "model/parse.hpp"
#include "wire/stream.h"

namespace tickline::record {
namespace {

struct HostAndPort {
  std::string host;
  std::string port;
};

HostAndPort split_address(const std::string& address) {
  const std::size_t colon = address.rfind(':');
  HostAndPort parts{colon == std::string::npos ? "127.0.0.1" : address.substr(0, colon),
                    address.substr(colon + 1)};
  const bool has_brackets = parts.host.starts_with('[') && parts.host.ends_with(']');
  if (!parse_number<std::uint16_t>(parts.port) ||
      (!has_brackets && parts.host.find(':') != std::string::npos)) {
    throw RequestError(fmt::format(
        "cannot listen on '{}': write HOST:PORT, such as 127.0.0.1:7420 or [::1]:7420", address));
  }
  if (has_brackets) parts.host = parts.host.substr(1, parts.host.size() - 2);
  if (parts.host.empty()) parts.host = "0.0.0.0";
  return parts;
}

bool is_loopback(const sockaddr* address) {
  constexpr std::uint8_t kLoopbackNet = 127;
  if (address->sa_family == AF_INET)
    return ntohl(reinterpret_cast<const sockaddr_in*>(address)->sin_addr.s_addr) >> 24 ==
           kLoopbackNet;
  const in6_addr& v6 = reinterpret_cast<const sockaddr_in6*>(address)->sin6_addr;
  return IN6_IS_ADDR_LOOPBACK(&v6) || (IN6_IS_ADDR_V4MAPPED(&v6) && v6.s6_addr[12] == kLoopbackNet);
}

std::string describe(const sockaddr_storage& address, socklen_t bytes) {
  std::array<char, NI_MAXHOST> host{};
  std::array<char, NI_MAXSERV> port{};
  getnameinfo(reinterpret_cast<const sockaddr*>(&address), bytes, host.data(), host.size(),
              port.data(), port.size(), NI_NUMERICHOST | NI_NUMERICSERV);
  return address.ss_family == AF_INET6 ? fmt::format("[{}]:{}", host.data(), port.data())
                                       : fmt::format("{}:{}", host.data(), port.data());
}

void switch_on(const FileDescriptor& socket, int level, int option) {
  const int on = 1;
  setsockopt(socket.get(), level, option, &on, sizeof on);
}

}  // namespace

TcpListener::TcpListener(const ListenOptions& options) : token_(options.token) {
  if (token_.size() > kTlMaxStreamTokenBytes)
    throw RequestError(
        fmt::format("the token is longer than {} bytes", int{kTlMaxStreamTokenBytes}));
  const std::string failure = "cannot listen on " + options.address;
  const auto [host, port] = split_address(options.address);
  addrinfo hints{};
  hints.ai_flags = AI_NUMERICSERV;
  hints.ai_socktype = SOCK_STREAM;
  addrinfo* found = nullptr;
  if (const int error = getaddrinfo(host.c_str(), port.c_str(), &hints, &found); error != 0)
    throw Error(fmt::format("{}: {}", failure, gai_strerror(error)));
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owned(found, freeaddrinfo);
  if (token_.empty() && !is_loopback(found->ai_addr)) {
    throw RequestError(fmt::format(
        "other machines can reach {}, so it needs a token: set TICKLINE_TOKEN or use --token-file",
        options.address));
  }

  socket_ = FileDescriptor(socket(found->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  if (!socket_) throw_system_error(failure);
  switch_on(socket_, SOL_SOCKET, SO_REUSEADDR);
  sockaddr_storage bound{};
  socklen_t bytes = sizeof bound;
  if (bind(socket_.get(), found->ai_addr, found->ai_addrlen) != 0 ||
      listen(socket_.get(), SOMAXCONN) != 0 ||
      getsockname(socket_.get(), reinterpret_cast<sockaddr*>(&bound), &bytes) != 0) {
    throw_system_error(failure);
  }
  address_ = describe(bound, bytes);
}

bool TcpListener::admits(std::string_view token) const {
  if (token_.empty()) return true;
  std::array<unsigned char, kTlMaxStreamTokenBytes> expected{};
  std::array<unsigned char, kTlMaxStreamTokenBytes> given{};
  token_.copy(reinterpret_cast<char*>(expected.data()), expected.size());
  token.copy(reinterpret_cast<char*>(given.data()), given.size());
  volatile std::size_t difference = token.size() ^ token_.size();
  for (std::size_t at = 0; at < given.size(); ++at)
    difference = difference | static_cast<std::size_t>(given[at] ^ expected[at]);
  return difference == 0;
}

std::optional<TcpListener::Accepted> TcpListener::accept() {
  sockaddr_storage peer{};
  socklen_t bytes = sizeof peer;
  FileDescriptor socket(accept4(socket_.get(), reinterpret_cast<sockaddr*>(&peer), &bytes,
                                SOCK_NONBLOCK | SOCK_CLOEXEC));
  if (!socket) return std::nullopt;
  switch_on(socket, IPPROTO_TCP, TCP_NODELAY);
  // With the system's long period: it finds machines that have vanished, and wakes no radio much.
  switch_on(socket, SOL_SOCKET, SO_KEEPALIVE);
  return Accepted{std::move(socket), describe(peer, bytes)};
}

}  // namespace tickline::record

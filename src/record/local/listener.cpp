#include "record/local/listener.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "model/error.hpp"

namespace tickline::record {
namespace {

// Any user can connect, so those who connect and stay silent must not use up the descriptors.
constexpr std::size_t kMaxSilentConnections = 512;
constexpr std::size_t kMaxAcceptsPerCall = 256;

std::string random_hex(std::size_t digits) {
  std::vector<unsigned char> bytes(digits / 2);
  if (getrandom(bytes.data(), bytes.size(), 0) != std::ssize(bytes)) {
    throw_system_error("cannot get random bytes");
  }
  std::string text;
  for (const unsigned char byte : bytes) text += fmt::format("{:02x}", byte);
  return text;
}

// An address that starts with a NUL is abstract. Returns no descriptor on failure.
FileDescriptor listen_at(const std::string& name) {
  sockaddr_un address{.sun_family = AF_UNIX};
  FileDescriptor fd(socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  if (!fd || name.size() >= sizeof address.sun_path) return {};
  name.copy(address.sun_path, name.size());
  const auto bytes = static_cast<socklen_t>(offsetof(sockaddr_un, sun_path) + name.size());
  if (bind(fd.get(), reinterpret_cast<const sockaddr*>(&address), bytes) != 0 ||
      listen(fd.get(), SOMAXCONN) != 0) {
    return {};
  }
  return fd;
}

// Keeps the first descriptor that came with a message, and closes any others.
FileDescriptor take_descriptor(const msghdr& message) {
  const cmsghdr* control = CMSG_FIRSTHDR(&message);
  FileDescriptor first;
  if (control == nullptr || control->cmsg_level != SOL_SOCKET || control->cmsg_type != SCM_RIGHTS) {
    return first;
  }
  for (std::size_t at = 0; CMSG_LEN(at + sizeof(int)) <= control->cmsg_len; at += sizeof(int)) {
    int fd = -1;
    std::memcpy(&fd, CMSG_DATA(control) + at, sizeof fd);
    FileDescriptor owned(fd);
    if (!first) first = std::move(owned);
  }
  return first;
}

}  // namespace

Listener::Listener() : name_("tickline-" + random_hex(16)), token_(random_hex(kTlTokenBytes)) {
  sockets_.push_back(listen_at('\0' + name_));
  if (!sockets_.back()) throw_system_error("cannot open a socket for the program to report to");

  // Reached through /proc, this one needs no name in a folder, so none can be left behind.
  const std::string path = temporary_folder() + "/." + name_;
  if (FileDescriptor second = listen_at(path)) {
    unlinked_socket_path_ = FileDescriptor(open(path.c_str(), O_PATH | O_CLOEXEC));
    unlink(path.c_str());
    sockets_.push_back(std::move(second));
  }
}

std::string Listener::environment_setting(std::uint64_t buffer_bytes, bool lossless) const {
  std::string setting =
      fmt::format("{}=socket={},pid={},token={},buffer={},lossless={:d}", TL_RECORDER_VARIABLE,
                  name_, getpid(), token_, buffer_bytes, lossless);
  if (unlinked_socket_path_) {
    setting += fmt::format(",path=/proc/{}/fd/{}", getpid(), unlinked_socket_path_.get());
  }
  return setting;
}

void Listener::list_descriptors(std::vector<pollfd>& descriptors) const {
  for (const FileDescriptor& fd : sockets_) descriptors.push_back({fd.get(), POLLIN, 0});
  for (const FileDescriptor& fd : connections_) descriptors.push_back({fd.get(), POLLIN, 0});
}

std::vector<Greeting> Listener::take_greetings() {
  for (const FileDescriptor& socket : sockets_) {
    for (std::size_t count = 0; count < kMaxAcceptsPerCall; ++count) {
      FileDescriptor fd(accept4(socket.get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
      if (!fd) break;
      connections_.push_back(std::move(fd));
    }
  }
  std::vector<Greeting> greetings;
  std::vector<FileDescriptor> silent;
  for (FileDescriptor& connection : connections_) {
    if (!receive(connection, greetings)) silent.push_back(std::move(connection));
  }
  if (silent.size() > kMaxSilentConnections) {
    silent.erase(silent.begin(), silent.end() - kMaxSilentConnections);
  }
  connections_ = std::move(silent);
  return greetings;
}

std::optional<Greeting> receive_greeting(const FileDescriptor& connection) {
  std::array<char, 2 * kTlMaxCommandBytes> bytes;
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  iovec part{bytes.data(), bytes.size()};
  msghdr message{.msg_iov = &part,
                 .msg_iovlen = 1,
                 .msg_control = control.data(),
                 .msg_controllen = control.size()};
  const ssize_t size = recvmsg(connection.get(), &message, MSG_CMSG_CLOEXEC);
  if (size < 0) return std::nullopt;

  Greeting greeting{.segment = take_descriptor(message)};
  ucred peer{};
  socklen_t peer_bytes = sizeof peer;
  if (size < static_cast<ssize_t>(sizeof(TlHello)) ||
      getsockopt(connection.get(), SOL_SOCKET, SO_PEERCRED, &peer, &peer_bytes) != 0) {
    errno = 0;
    return std::nullopt;
  }
  std::memcpy(&greeting.hello, bytes.data(), sizeof(TlHello));
  greeting.pid = peer.pid;
  if (greeting.hello.hello_bytes <= size) {
    greeting.command_line.assign(bytes.data() + greeting.hello.hello_bytes, bytes.data() + size);
  }
  return greeting;
}

bool Listener::receive(const FileDescriptor& connection, std::vector<Greeting>& greetings) const {
  std::optional<Greeting> greeting = receive_greeting(connection);
  if (!greeting) return errno != EAGAIN && errno != EINTR;
  int difference = 0;  // Without an early exit, whose timing would tell how much was right.
  for (std::size_t at = 0; at < token_.size(); ++at)
    difference |= token_[at] ^ greeting->hello.token[at];
  if (difference == 0) greetings.push_back(std::move(*greeting));
  return true;
}

}  // namespace tickline::record

// A request is one datagram: the setting's character, then the group. The answer is kDone, or a
// cause.

#include "record/control/control_socket.hpp"

#include <fmt/core.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <optional>

#include "model/error.hpp"

namespace tickline::record {
namespace {

constexpr std::string_view kDone = "done";
constexpr timeval kAnswerTimeout{.tv_sec = 5};
constexpr int kRequestsAtOnce = 16;

struct Address {
  sockaddr_un name{.sun_family = AF_UNIX};
  socklen_t size_bytes = sizeof name;

  sockaddr* get() { return reinterpret_cast<sockaddr*>(&name); }
};

struct Datagram {
  std::string text;
  Address sender;
  uid_t user = 0;
};

struct stat status_of(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) throw_system_error(path);
  return status;
}

Address address_of(const struct stat& capture) {
  const std::string name =
      fmt::format("tickline-control-{:x}-{:x}", capture.st_dev, capture.st_ino);
  Address address;
  name.copy(address.name.sun_path + 1, name.size());
  address.size_bytes = offsetof(sockaddr_un, sun_path) + 1 + name.size();
  return address;
}

// Passing credentials also gives an unbound socket a name, to which the answer can go.
FileDescriptor open_socket(int flags) {
  FileDescriptor opened(socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | flags, 0));
  const int on = 1;
  if (!opened || setsockopt(opened.get(), SOL_SOCKET, SO_PASSCRED, &on, sizeof on) != 0) {
    throw_system_error("cannot open the control socket");
  }
  return opened;
}

std::optional<Datagram> receive(const FileDescriptor& from) {
  std::array<char, 8192> text{};
  iovec part{text.data(), text.size()};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(ucred))> control{};
  Datagram datagram;
  msghdr message{datagram.sender.get(), datagram.sender.size_bytes, &part, 1, control.data(),
                 control.size()};
  const ssize_t size_bytes = recvmsg(from.get(), &message, MSG_CMSG_CLOEXEC);
  const cmsghdr* header = CMSG_FIRSTHDR(&message);
  if (size_bytes <= 0 || header == nullptr || header->cmsg_type != SCM_CREDENTIALS)
    return std::nullopt;
  ucred sender{};
  std::memcpy(&sender, CMSG_DATA(header), sizeof sender);
  datagram.text.assign(text.data(), size_bytes);
  datagram.sender.size_bytes = message.msg_namelen;
  datagram.user = sender.uid;
  return datagram;
}

std::string answer_to(const Datagram& request, const std::function<void(const GroupRule&)>& apply) {
  if (request.user != geteuid() && request.user != 0) return "the recording is another user's";
  if (std::string_view("+-=").find(request.text[0]) == std::string_view::npos) {
    return "the recorder is older than this tickline, and does not know the request";
  }
  try {
    apply({static_cast<GroupRule::Setting>(request.text[0]), request.text.substr(1)});
  } catch (const Error& error) {
    return error.what();
  }
  return std::string(kDone);
}

}  // namespace

void switch_group(const std::string& capture_path, const GroupRule& rule) {
  const struct stat capture = status_of(capture_path);
  Address address = address_of(capture);
  const FileDescriptor client = open_socket(0);
  for (const int direction : {SO_RCVTIMEO, SO_SNDTIMEO}) {
    setsockopt(client.get(), SOL_SOCKET, direction, &kAnswerTimeout, sizeof kAnswerTimeout);
  }
  if (connect(client.get(), address.get(), address.size_bytes) != 0) {
    throw RequestError(capture_path + " is not being recorded, so its groups cannot be switched");
  }
  const std::string request = static_cast<char>(rule.setting) + rule.group;
  const std::optional<Datagram> answer =
      send(client.get(), request.data(), request.size(), MSG_NOSIGNAL) < 0 ? std::nullopt
                                                                           : receive(client);
  // Anybody may take the name of a recorder that has ended.
  if (!answer || answer->user != capture.st_uid) {
    throw RequestError(fmt::format("the recorder of {} does not answer", capture_path));
  }
  if (answer->text != kDone) throw RequestError(answer->text);
}

ControlSocket::ControlSocket(const std::string& capture_path)
    : socket_(open_socket(SOCK_NONBLOCK)) {
  const struct stat capture = status_of(capture_path);
  inode_ = capture.st_ino;
  Address address = address_of(capture);
  if (bind(socket_.get(), address.get(), address.size_bytes) != 0) {
    throw_system_error("groups cannot be switched during this recording");
  }
}

bool ControlSocket::is_of_another_file(const std::string& capture_path) const {
  struct stat status {};
  return stat(capture_path.c_str(), &status) == 0 && status.st_ino != inode_;
}

void ControlSocket::serve(const std::function<void(const GroupRule&)>& apply) {
  for (int served = 0; served < kRequestsAtOnce; ++served) {
    std::optional<Datagram> request = receive(socket_);
    if (!request) return;
    const std::string answer = answer_to(*request, apply);
    sendto(socket_.get(), answer.data(), answer.size(), MSG_NOSIGNAL, request->sender.get(),
           request->sender.size_bytes);
  }
}

}  // namespace tickline::record

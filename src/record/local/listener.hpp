#pragma once

// The recorder's side of wire/handshake.h.

#include <poll.h>
#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "model/file.hpp"
#include "wire/handshake.h"

namespace tickline::record {

// A hello, unchecked.
struct Greeting {
  pid_t pid = 0;
  TlHello hello{};
  std::string command_line;
  FileDescriptor segment;
  // Only from a process that was attached to: see wire/attach.h.
  FileDescriptor connection;
  std::uint64_t first_thread = 0;
};

// Nothing if the next message is no hello. Then errno is 0, unless none could be read.
std::optional<Greeting> receive_greeting(const FileDescriptor& connection);

class Listener {
 public:
  Listener();

  // "NAME=value", for the command's environment.
  std::string environment_setting(std::uint64_t buffer_bytes, bool lossless) const;

  // Appends what to wait on.
  void list_descriptors(std::vector<pollfd>& descriptors) const;
  // Those with the right token. Never waits. The greetings of one process come in the order in
  // which it sent them.
  std::vector<Greeting> take_greetings();

 private:
  // Returns false if the connection has yet to speak.
  bool receive(const FileDescriptor& connection, std::vector<Greeting>& greetings) const;

  std::string name_;
  std::string token_;
  std::vector<FileDescriptor> sockets_;
  FileDescriptor unlinked_socket_path_;
  std::vector<FileDescriptor> connections_;
};

}  // namespace tickline::record

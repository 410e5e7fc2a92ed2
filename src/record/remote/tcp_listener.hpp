#pragma once

#include <optional>
#include <string>

#include "model/file.hpp"

namespace tickline::record {

struct ListenOptions {
  // HOST:PORT, [IPV6]:PORT, :PORT for every IPv4 address, or PORT for loopback. Port 0 picks one.
  std::string address;
  std::string token;  // Or empty.
};

class TcpListener {
 public:
  struct Accepted {
    FileDescriptor socket;  // It never blocks.
    std::string peer;
  };

  // Throws an Error if it cannot listen, or other machines could reach it and there is no token.
  explicit TcpListener(const ListenOptions& options);

  // Numeric, and with the real port.
  const std::string& address() const { return address_; }
  // In a time that tells nothing of the token. Without one, it admits all.
  bool admits(std::string_view token) const;

  int descriptor() const { return socket_.get(); }
  // Never waits. If there is nothing, errno says why.
  std::optional<Accepted> accept();
  void close() { socket_ = {}; }

 private:
  FileDescriptor socket_;
  std::string address_;
  std::string token_;
};

}  // namespace tickline::record

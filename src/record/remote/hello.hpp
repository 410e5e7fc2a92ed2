#pragma once

#include <string>

#include "record/remote/stream_packets.hpp"
#include "wire/handshake.h"

namespace tickline::record {

// The first packet of a connection or a spool file.
struct StreamHello {
  // Throws a StreamError if it is no hello, or of a later version.
  explicit StreamHello(const StreamPacket& packet);

  // The service, or else the name of the program's file.
  std::string name() const;

  std::string token;
  std::uint64_t run = 0;
  std::uint64_t part = 0;
  std::int64_t pid = 0;
  TlClockKind clock = kTlClockMonotonic;
  std::string service;
  std::string host;
  std::string command_line;
};

}  // namespace tickline::record

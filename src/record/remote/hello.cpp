#include "record/remote/hello.hpp"

#include <fmt/core.h>

#include "record/packets.hpp"

namespace tickline::record {

StreamHello::StreamHello(const StreamPacket& packet) {
  constexpr std::size_t kMaxNameBytes = 1024;
  if (packet.type != kTlPacketHello) throw StreamError("it does not start with a hello");
  Fields fields(packet.payload);
  if (const std::uint64_t version = fields.number(); version != kTlStreamVersion) {
    throw StreamError(fmt::format("its stream has version {}, and this tickline reads version {}",
                                  version, int{kTlStreamVersion}));
  }
  token = fields.text(kTlMaxStreamTokenBytes);
  run = fields.number();
  part = fields.number();
  pid = static_cast<std::int64_t>(fields.number(INT64_MAX));
  clock = static_cast<TlClockKind>(fields.number(kTlClockKinds - 1));
  service = fields.text(kMaxNameBytes);
  host = fields.text(kMaxNameBytes);
  command_line = fields.text(kTlMaxCommandBytes);
}

std::string StreamHello::name() const {
  return service.empty() ? std::string(program_name(command_line)) : service;
}

}  // namespace tickline::record

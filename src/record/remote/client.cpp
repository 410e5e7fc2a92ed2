#include "record/remote/client.hpp"

#include <sys/socket.h>

#include <cerrno>
#include <utility>

#include "context/machine_clock.h"

namespace tickline::record {
namespace {

constexpr Nanos kHelloTimeoutNs = 10'000'000'000;
constexpr Nanos kPacketTimeoutNs = 60'000'000'000;
constexpr std::size_t kMaxUnsentBytes = 128 << 10;
// Each of these costs the capture more than its bytes. A true program stays far below.
constexpr std::size_t kMaxProbesPerSecond = 256;
constexpr std::size_t kMaxStreamsPerSecond = 256;

bool is_acknowledged(std::uint8_t type) {
  return type == kTlPacketClock || type == kTlPacketBatch || type == kTlPacketLastStat ||
         type == kTlPacketEnd;
}

}  // namespace

Client::Client(TcpListener::Accepted accepted, RunOutput& output)
    : socket_(std::move(accepted.socket)), peer_(std::move(accepted.peer)), output_(output) {}

std::optional<std::size_t> Client::read(std::span<char> buffer, const Admit& admit) {
  const ssize_t bytes = recv(socket_.get(), buffer.data(), buffer.size(), 0);
  const Nanos read_ns = monotonic_ns();
  if (bytes < 0 && (errno == EAGAIN || errno == EINTR)) return 0;
  if (bytes <= 0) return std::nullopt;
  recent_.bytes += bytes;
  if (run_ != nullptr && input_.waiting_bytes() == 0) progress_ns_ = read_ns;
  input_.add({buffer.data(), static_cast<std::size_t>(bytes)});

  bool owes_acknowledgement = false;
  while (const std::optional<StreamPacket> packet = input_.next()) {
    progress_ns_ = read_ns;
    if (run_ == nullptr) {
      run_ = &admit(StreamHello(*packet));
      send(PacketBuilder(kTlPacketWelcome).number(tl_machine_clock_identity()).finish());
      continue;
    }
    take(*packet, read_ns);
    owes_acknowledgement = owes_acknowledgement || is_acknowledged(packet->type);
  }
  if (owes_acknowledgement)
    send(PacketBuilder(kTlPacketAcknowledgement).number(run_->next_number()).finish());
  return bytes;
}

void Client::take(const StreamPacket& packet, Nanos read_ns) {
  if (packet.type == kTlPacketProbe) return answer_probe(read_ns);
  if (packet.type == kTlPacketProbeResult) return take_probe_result(Fields(packet.payload));
  const std::uint32_t streams_before = output_.next_stream;
  run_->read(packet);
  recent_.streams += output_.next_stream - streams_before;
  if (recent_.streams > kMaxStreamsPerSecond)
    throw StreamError("it floods the recorder with clocks");
}

void Client::answer_probe(Nanos read_ns) {
  if (++recent_.probes > kMaxProbesPerSecond)
    throw StreamError("it floods the recorder with probes");
  const std::uint64_t identity = tl_machine_clock_identity();
  const std::string answer = PacketBuilder(kTlPacketProbeAnswer).number(identity).finish();
  answered_probe_ = {.answerer = identity, .received_ns = read_ns, .answered_ns = monotonic_ns()};
  send(answer);
}

void Client::take_probe_result(Fields fields) {
  std::optional<ClockProbe> probe = std::exchange(answered_probe_, std::nullopt);
  if (!probe) return;
  probe->asker = fields.number();
  probe->sent_ns = fields.signed_number();
  probe->returned_ns = saturating_add(probe->sent_ns, fields.signed_number());
  // A program speaks only for its own clock.
  if (probe->asker == run_->clock_identity()) output_.batch.add(0, ProbePacket{*probe});
}

void Client::send(std::string_view packet) {
  unsent_ += packet;
  const ssize_t sent = ::send(socket_.get(), unsent_.data(), unsent_.size(), MSG_NOSIGNAL);
  // A program that has gone may have left more to read.
  if (sent < 0 && errno != EAGAIN && errno != EINTR) unsent_.clear();
  if (sent > 0) unsent_.erase(0, sent);
}

void Client::check_progress(Nanos now_ns, bool is_being_read) {
  if (std::exchange(recent_, {}).bytes == 0) input_.shrink();
  if (!unsent_.empty()) send({});
  if (unsent_.size() > kMaxUnsentBytes) throw StreamError("it does not read its answers");
  if (!is_being_read) progress_ns_ = now_ns;
  if (run_ == nullptr && now_ns - progress_ns_ > kHelloTimeoutNs)
    throw StreamError("it sent no hello");
  if (input_.waiting_bytes() != 0 && now_ns - progress_ns_ > kPacketTimeoutNs)
    throw StreamError("it stopped in the middle of a packet");
}

}  // namespace tickline::record

#pragma once

#include <functional>
#include <optional>
#include <span>

#include "record/remote/run_reader.hpp"
#include "record/remote/tcp_listener.hpp"

namespace tickline::record {

// One connection of a program. Whatever it does wrong throws a StreamError, and costs a bounded
// amount of memory until then.
class Client {
 public:
  // Gives the reader of the hello's run, or throws a StreamError.
  using Admit = std::function<RunReader&(const StreamHello& hello)>;

  Client(TcpListener::Accepted accepted, RunOutput& output);

  // Reads once, and answers. Returns the number of bytes, or nothing once the program has hung up.
  std::optional<std::size_t> read(std::span<char> buffer, const Admit& admit);
  // Never waits.
  void send(std::string_view packet);
  // About once a second.
  void check_progress(Nanos now_ns, bool is_being_read);

  int descriptor() const { return socket_.get(); }
  const std::string& peer() const { return peer_; }
  // Null before its hello.
  RunReader* run() const { return run_; }
  bool has_spoken() const { return input_.taken_bytes() + input_.waiting_bytes() != 0; }
  // Since check_progress().
  std::size_t recent_bytes() const { return recent_.bytes; }

 private:
  struct Recent {
    std::size_t bytes = 0;
    std::size_t probes = 0;
    std::size_t streams = 0;
  };

  void take(const StreamPacket& packet, Nanos read_ns);
  void answer_probe(Nanos read_ns);
  void take_probe_result(Fields fields);

  FileDescriptor socket_;
  std::string peer_;
  RunOutput& output_;
  RunReader* run_ = nullptr;
  PacketSplitter input_;
  std::string unsent_;
  Nanos progress_ns_ = monotonic_ns();  // When it connected, or last finished a packet.
  Recent recent_;
  std::optional<ClockProbe> answered_probe_;
};

}  // namespace tickline::record

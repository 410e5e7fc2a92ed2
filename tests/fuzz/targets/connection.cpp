// What programs send to a recorder over TCP, with the probes that no spool file has. See
// packet_pieces.hpp; an empty piece starts another connection.

#include <sys/socket.h>

#include <array>
#include <map>

#include "fuzz/checking_sink.hpp"
#include "fuzz/packet_pieces.hpp"
#include "record/decode/decoder.hpp"
#include "record/remote/client.hpp"

namespace tickline::fuzz {
namespace {

class Recorder {
 public:
  // Returns false if the client is dropped for it.
  bool take(std::string_view piece) {
    try {
      if (piece.empty()) {
        hang_up();
      } else if (piece[0] == kPausePiece) {
        if (client_) client_->check_progress(record::monotonic_ns() + pause_ns(piece), true);
        commit();
      } else {
        deliver(bytes_to_send(piece));
      }
      return true;
    } catch (const record::StreamError& error) {
      require(std::string_view(error.what()).find('\n') == std::string_view::npos,
              "a refusal has several lines");
      record::RunReader* const run = client_ ? client_->run() : nullptr;
      hang_up();
      if (run != nullptr) run->cut();
      return false;
    }
  }

  // Returns whether the capture is sound.
  bool stop() {
    hang_up();
    for (auto& [number, run] : runs_) run.cut();
    commit();
    return sink_.is_sound();
  }

 private:
  record::Client& connect() {
    std::array<int, 2> ends{};
    require(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends.data()) == 0, "no sockets");
    program_ = FileDescriptor(ends[0]);
    write(TL_STREAM_MAGIC);
    return client_.emplace(record::TcpListener::Accepted{FileDescriptor(ends[1]), "peer"}, output_);
  }

  void write(std::string_view bytes) const {
    require(send(program_.get(), bytes.data(), bytes.size(), 0) == std::ssize(bytes),
            "the socket is full");
  }

  void deliver(std::string_view bytes) {
    record::Client& client = client_ ? *client_ : connect();
    write(bytes);
    const auto admit = [this](const record::StreamHello& hello) -> record::RunReader& {
      record::RunReader& run = runs_.try_emplace(hello.run, output_).first->second;
      run.begin_part(hello);
      return run;
    };
    while (client.read(buffer_, admit) == buffer_.size()) {
    }
  }

  void hang_up() {
    if (!client_) return;
    if (client_->run() != nullptr) client_->run()->note_hang_up();
    client_.reset();
    record::PacketSplitter answers;
    answers.add(TL_STREAM_MAGIC);
    for (ssize_t bytes = 0; (bytes = recv(program_.get(), buffer_.data(), buffer_.size(), 0)) > 0;)
      answers.add({buffer_.data(), static_cast<std::size_t>(bytes)});
    while (const auto answer = next_sound_packet(answers))
      require(answer->type >= kTlPacketWelcome, "an answer has the type of a program's packet");
  }

  void commit() {
    decoder_.decode(output_.batch);
    output_.batch.words().clear();
    decoder_.settle_clocks();
  }

  CheckingSink sink_;
  record::Decoder decoder_{sink_};
  record::RunOutput output_;
  std::map<std::uint64_t, record::RunReader> runs_;
  FileDescriptor program_;
  std::optional<record::Client> client_;
  std::array<char, 256> buffer_{};  // So that long packets come in several reads.
};

// The program's clock has the number of its run.
void add_connection(Pieces& pieces, std::uint64_t run, std::uint64_t part) {
  if (!pieces.empty()) pieces.emplace_back();
  pieces.insert(
      pieces.end(),
      {piece_of(packet(kTlPacketHello, {kTlStreamVersion, 0, run, part, 7, kTlClockMonotonic})
                    .text("shop")
                    .text("host")
                    .text("bin/shop")),
       piece_of(packet(kTlPacketClock, {0, 1, run, 2000, 0, 0})),
       piece_of(packet(kTlPacketBatch, {1 + part, 0, 0, 0, 1000, 1000, kTlNoMorePieces, 0, 0}))});
  constexpr std::int64_t kRoundTripNs = 1'000'000'000;
  for (std::int64_t probe = 0; probe < 3; ++probe) {
    pieces.push_back(piece_of(packet(kTlPacketProbe)));
    pieces.push_back(piece_of(packet(
        kTlPacketProbeResult, {run, tl_wire_zigzag(1000 * probe), tl_wire_zigzag(kRoundTripNs)})));
  }
  pieces.push_back({kPausePiece, 1});
}

}  // namespace

bool parse(std::string_view input) {
  Recorder recorder;
  bool has_kept_all = true;
  for (const std::string_view piece : split(input))
    has_kept_all = recorder.take(piece) && has_kept_all;
  return recorder.stop() && has_kept_all;
}

std::vector<std::string> seeds() {
  Pieces whole;
  add_connection(whole, 1, 0);
  whole.push_back(kRawPiece + packet(kTlPacketEnd, {2, 0, 2000, 2000, 9, 0, 1, 2, 3, 0}).finish());

  // A program that comes back, and one on another clock.
  Pieces several;
  for (const auto& [run, part] : {std::pair(1U, 0U), {2, 0}, {1, 1}})
    add_connection(several, run, part);
  return {join(whole), join(several)};
}

}  // namespace tickline::fuzz

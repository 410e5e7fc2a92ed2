// What a recorder answers to a program over TCP. See packet_pieces.hpp. The program does a round
// after each pause, whose third byte, if there is one, is all the room that it has to send.

#include <algorithm>

#include "fuzz/connected_program.h"
#include "fuzz/packet_pieces.hpp"

namespace tickline::fuzz {
namespace {

struct Line {
  std::string answers;  // Those that the program has yet to read.
  std::size_t room_bytes = SIZE_MAX;
  record::PacketSplitter sent;
  std::optional<std::uint64_t> last_number;
  bool has_probe_result = false;
};

Line line;

// No answer may make the program damage or reorder its own stream.
void check_sent_packets() {
  while (const auto sent = next_sound_packet(line.sent)) {
    line.has_probe_result = line.has_probe_result || sent->type == kTlPacketProbeResult;
    if (sent->type != kTlPacketClock && sent->type != kTlPacketBatch) continue;
    const std::uint64_t number = record::Fields(sent->payload).number();
    require(!line.last_number || number > *line.last_number, "a packet is sent out of order");
    line.last_number = number;
  }
}

std::string rules(std::string_view text, std::size_t old_bytes) {
  return piece_of(packet(kTlPacketGroupRules).text(text).number(old_bytes));
}

}  // namespace

extern "C" void fuzz_on_connection() {
  line = {.room_bytes = line.room_bytes};
}

extern "C" std::size_t fuzz_on_send(const std::uint8_t* bytes, std::size_t count) {
  count = std::min(count, line.room_bytes);
  line.room_bytes -= count;
  line.sent.add({reinterpret_cast<const char*>(bytes), count});
  return count;
}

extern "C" std::size_t fuzz_on_receive(std::uint8_t* bytes, std::size_t capacity_bytes) {
  require(capacity_bytes != 0, "the program has no room for an answer");
  const std::size_t count = line.answers.copy(reinterpret_cast<char*>(bytes), capacity_bytes);
  line.answers.erase(0, count);
  return count;
}

extern "C" void fuzz_on_complaint(const char* cause) {
  require(std::ranges::all_of(std::string_view(cause),
                              [](char letter) { return letter >= ' ' && letter <= '~'; }),
          "a refusal reaches the terminal with a control character");
}

bool parse(std::string_view input) {
  line = {};
  fuzz_start_program();
  fuzz_do_round(0);
  for (const std::string_view piece : split(input)) {
    if (piece.empty() || piece[0] == kPausePiece) {
      line.room_bytes = piece.size() > 2 ? static_cast<std::uint8_t>(piece[2]) : SIZE_MAX;
      fuzz_do_round(pause_ns(piece));
      check_sent_packets();
    } else {
      line.answers += bytes_to_send(piece);
    }
  }
  return fuzz_is_welcome() && line.has_probe_result;
}

std::vector<std::string> seeds() {
  const std::string round;
  const std::string welcome = piece_of(packet(kTlPacketWelcome, {99}));
  const std::string probe_answer = piece_of(packet(kTlPacketProbeAnswer, {99}));
  const auto acknowledgement = [](std::uint64_t number) {
    return piece_of(packet(kTlPacketAcknowledgement, {number}));
  };
  // In hexadecimal, "net", "physics" and "all".
  const std::string switched =
      join({rules("-6e6574", 7), welcome, round, acknowledgement(1), round, probe_answer, round,
            rules("-6e6574+70687973696373", 7), round, rules("=616c6c", 0), probe_answer, round});
  const std::string refused_and_slow =
      join({welcome, acknowledgement(1), round, piece_of(packet(kTlPacketRefusal).text("no token")),
            round, std::string{kPausePiece, 61, 20}, welcome, round, acknowledgement(3), round,
            kRawPiece + bytes_to_send(probe_answer), std::string{kPausePiece, 1, 5}, round});
  return {switched, refused_and_slow};
}

}  // namespace tickline::fuzz

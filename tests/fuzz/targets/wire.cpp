// Spool files, whose packets are also those of a connection. An input that starts with the magic is
// a file. In any other, a piece is a packet's type and payload, and gets its size and checksum
// here; an empty piece starts another file.

#include <array>
#include <utility>

#include "fuzz/checking_sink.hpp"
#include "fuzz/sample_program.hpp"
#include "fuzz/target.hpp"
#include "record/remote/spool_import.hpp"
#include "record/remote/stream_packets.hpp"
#include "wire/handshake.h"

namespace tickline::fuzz {
namespace {

using record::PacketBuilder;
using Words = std::span<const std::uint64_t>;

Pieces files_of(std::string_view input) {
  if (record::is_spool(input)) return {std::string(input)};
  Pieces files{TL_STREAM_MAGIC};
  for (const std::string_view piece : split(input)) {
    if (piece.empty()) {
      files.emplace_back(TL_STREAM_MAGIC);
    } else {
      files.back() += PacketBuilder(piece[0]).raw(piece.substr(1)).finish();
    }
  }
  return files;
}

std::string piece_of(const PacketBuilder& builder) {
  const std::string packet = builder.finish();
  return packet[0] + packet.substr(kTlPacketHeadBytes,
                                   packet.size() - kTlPacketHeadBytes - kTlPacketCheckBytes);
}

PacketBuilder packet(TlPacketType type, std::initializer_list<std::uint64_t> numbers) {
  PacketBuilder builder(type);
  for (const std::uint64_t number : numbers) builder.number(number);
  return builder;
}

void put_words(PacketBuilder& out, Words words, std::uint64_t* row) {
  for (std::size_t index = 0; index < words.size(); ++index) {
    std::uint64_t word = words[index];
    if (index < kTlHistoryWords) word ^= std::exchange(row[index], word);
    std::string bytes(1, '\0');
    for (int byte = 0; word != 0; ++byte, word >>= 8) {
      if (word % 256 == 0) continue;
      bytes[0] = static_cast<char>(bytes[0] | 1 << byte);
      bytes += static_cast<char>(word);
    }
    out.raw(bytes);
  }
}

// Each part has one batch, of 100,000 ticks.
std::string batch(std::uint64_t part, std::uint64_t events_before, Words words) {
  PacketBuilder out =
      packet(kTlPacketBatch, {2 * part + 1, events_before, part * 100'000, part * 100'000, 100'000,
                              50'000, kTlPieceStartsChunk});
  TlWordHistory history{};
  put_words(out.number(2), std::array<std::uint64_t, 2>{1, 7}, history.words[0]);
  out.number(0);  // No fiber.
  for (std::uint64_t ticks = 0; !words.empty();) {
    const auto header = static_cast<std::uint32_t>(words[0]);
    out.number(header).number(2 * ((words[0] >> 32) - ticks));
    ticks = words[0] >> 32;
    const std::uint32_t value = header % 4 == kTlClassRecord ? header >> kTlClassBits : 0;
    const Words payload = words.subspan(1, value >> kTlTypeBits);
    put_words(out, payload, tl_wire_history_row(&history, value % (1U << kTlTypeBits)));
    words = words.subspan(1 + payload.size());
  }
  return piece_of(out.number(0).number(0).number(kTlNoMorePieces).number(10).number(1));
}

void add_head(Pieces& pieces, std::uint64_t run, std::uint64_t part) {
  pieces.push_back(
      piece_of(packet(kTlPacketHello, {kTlStreamVersion, 0, run, part, 7, kTlClockCounter})
                   .text("shop")
                   .text("host")
                   .text("bin/shop")));
  pieces.push_back(piece_of(packet(kTlPacketClock, {2 * part, 1, run, 2000, 0, 0})));
  for (const auto& [id, header, name] : sample_definitions()) {
    pieces.push_back(
        piece_of(packet(kTlPacketDefinition, {id, header.kind, 0, header.place, header.number,
                                              header.traits, header.group, header.pool})
                     .text(name)
                     .text("")
                     .text("")));
  }
  pieces.push_back(piece_of(packet(kTlPacketGroup, {sample_group_switch()})));
}

}  // namespace

bool parse(std::string_view input) {
  const Pieces files = files_of(input);
  record::SpoolImport spools;
  for (const std::string& file : files) {
    spools.add("spool", [&file]() -> record::SpoolImport::Read {
      return [rest = std::string_view(file)](char* buffer, std::size_t capacity_bytes) mutable {
        const std::size_t bytes = rest.copy(buffer, capacity_bytes);
        rest.remove_prefix(bytes);
        return bytes;
      };
    });
  }
  CheckingSink sink;
  record::ClockNetwork clocks(sink);
  spools.read(sink, clocks);
  clocks.settle();
  return sink.is_sound();
}

std::vector<std::string> seeds() {
  const std::string end_of_file = piece_of(packet(kTlPacketEndOfFile, {}));
  const auto chunks = sample_chunks();
  std::vector<std::string> all;
  for (const Words chunk : chunks) {
    Pieces pieces;
    add_head(pieces, 1, 0);
    pieces.insert(
        pieces.end(),
        {batch(0, 0, chunk), piece_of(packet(kTlPacketLastStat, {2, 72, 5, 0, 0, 1, 0})),
         piece_of(packet(kTlPacketEnd, {3, 10, 200'000, 200'000, 9, 0, 1, 2, 3, 0})), end_of_file});
    all.push_back(join(pieces));
  }
  all.push_back(files_of(all.front()).front());

  // A run that lacks a file, and one on the clock that it probes.
  Pieces pieces;
  for (const auto& [run, part] : {std::pair(1U, 0U), {1, 2}, {2, 0}}) {
    if (!pieces.empty()) pieces.emplace_back();
    add_head(pieces, run, part);
    pieces.insert(pieces.end(), {batch(part, 10 * part, chunks.back()), end_of_file});
  }
  all.push_back(join(pieces));
  return all;
}

}  // namespace tickline::fuzz

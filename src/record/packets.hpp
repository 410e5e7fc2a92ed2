#pragma once

// What a transport hands to the decoder. A stream is one process image on one clock. Its packets
// come in this order: start; definitions before the pieces that use them; end. A clock reading
// comes before the pieces whose ticks it passes. The framing is the recorder's own; the contents
// are untrusted.

#include <chrono>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/steps.hpp"
#include "wire/handshake.h"

namespace tickline::record {

inline Nanos monotonic_ns() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

// The name of a command line's program, without its folder.
inline std::string_view program_name(std::string_view command_line) {
  const std::string_view program = command_line.substr(0, command_line.find('\0'));
  return program.substr(program.rfind('/') + 1);
}

enum class PacketType : std::uint32_t {
  kClock,
  kStart,
  kDefinition,
  kPiece,
  kEnd,
  kWarning,
  kGroup,
  kSettled,
  kLastStat,
  kReading,
  kGap,
  kHangUp,
  kProbe
};

// For all the streams of this machine's shared memory.
struct ClockPacket {
  static constexpr PacketType kType = PacketType::kClock;
  std::uint64_t counter_ticks;
  Nanos monotonic_ns;
};

// The same for one stream that came over TCP or from a spool.
struct ReadingPacket {
  static constexpr PacketType kType = PacketType::kReading;
  std::uint64_t ticks;
  Nanos time_ns;
};

struct RemoteStart {
  std::size_t host_bytes;
  std::uint64_t clock_identity;
  std::optional<Nanos> wall_offset_ns;
};

// The tail is the service, the host if it is remote, and the command line.
struct StartPacket {
  static constexpr PacketType kType = PacketType::kStart;
  std::int64_t pid;
  std::uint64_t main_tid;
  TlClockKind clock;
  Nanos time_ns = monotonic_ns();  // When it reported.
  std::size_t service_bytes = 0;
  std::optional<RemoteStart> remote;
  bool starts_late = false;  // The process ran unrecorded before.
};

// The tail is the TlDefinition and its text.
struct DefinitionPacket {
  static constexpr PacketType kType = PacketType::kDefinition;
  std::uint32_t id;
};

// The tail is the next words of a chunk. They end where a record ends.
struct PiecePacket {
  static constexpr PacketType kType = PacketType::kPiece;
  TlChunkOrigin origin;
  bool starts_chunk;
  bool ends_thread;
  bool is_damaged;
};

// A group's switch, when it is first seen and after each change.
struct GroupPacket {
  static constexpr PacketType kType = PacketType::kGroup;
  std::uint32_t state;
  Nanos time_ns;
};

// Every event of the stream that was finished before both these moments has been sent.
struct SettledPacket {
  static constexpr PacketType kType = PacketType::kSettled;
  Nanos time_ns;
  std::uint64_t ticks;  // Or 0.
};

// What a stat holds when its process has ended.
struct LastStatPacket {
  static constexpr PacketType kType = PacketType::kLastStat;
  std::uint32_t stat;
  TlStatValue value;
};

struct EndPacket {
  static constexpr PacketType kType = PacketType::kEnd;
  TlTotals totals;
  Nanos time_ns;
  bool is_damaged;
  bool has_only_untold_drops = false;  // The totals leave out those that records have told.
  bool is_cut = false;                 // The process may have gone on.
  bool is_detached = false;            // It does go on, but no event up to this time is missing.
};

// Events of the stream that never arrived.
struct GapPacket {
  static constexpr PacketType kType = PacketType::kGap;
  Nanos start_ns;
  Nanos end_ns;
  std::int64_t events;
};

// The stream's connection broke before its end. It may yet go on.
struct HangUpPacket {
  static constexpr PacketType kType = PacketType::kHangUp;
  Nanos time_ns;
};

// It belongs to no stream. This machine has answered it.
struct ProbePacket {
  static constexpr PacketType kType = PacketType::kProbe;
  ClockProbe probe;
};

// It belongs to no stream. The tail is the code and then the message.
struct WarningPacket {
  static constexpr PacketType kType = PacketType::kWarning;
  std::size_t code_bytes;
  std::int64_t count = 1;
};

// Packets, one after another, each padded to a word.
class Batch {
 public:
  struct Header {
    PacketType type;
    std::uint32_t stream;
    std::uint32_t fixed_words;
    std::uint32_t tail_bytes;
  };

  struct View {
    Header header;
    const std::uint64_t* fixed;

    template <typename Packet>
    Packet as() const {
      Packet packet;
      std::memcpy(static_cast<void*>(&packet), fixed, sizeof packet);
      return packet;
    }
    std::span<const std::uint64_t> words() const {
      return {fixed + header.fixed_words, header.tail_bytes / 8};
    }
    std::string_view text() const {
      return {reinterpret_cast<const char*>(fixed + header.fixed_words), header.tail_bytes};
    }
  };

  template <typename Packet>
  void add(std::uint32_t stream, const Packet& packet, std::span<const std::uint64_t> tail = {}) {
    add_head(stream, packet, tail.size_bytes());
    words_.insert(words_.end(), tail.begin(), tail.end());
  }

  template <typename Packet>
  void add_text(std::uint32_t stream, const Packet& packet, std::string_view tail) {
    add_head(stream, packet, tail.size());
    append(tail.data(), tail.size());
  }

  void add_warning(std::string_view code, std::string_view message, std::int64_t count = 1) {
    add_text(0, WarningPacket{code.size(), count}, std::string(code).append(message));
  }

  template <typename Visitor>
  void for_each(Visitor&& visit) const {
    for (std::size_t at = 0; at < words_.size();) {
      View view{{}, words_.data() + at + words_for(sizeof(Header))};
      std::memcpy(&view.header, &words_[at], sizeof(Header));
      visit(view);
      at += words_for(sizeof(Header)) + view.header.fixed_words + words_for(view.header.tail_bytes);
    }
  }

  std::size_t size_bytes() const { return words_.size() * 8; }
  std::vector<std::uint64_t>& words() { return words_; }

 private:
  static constexpr std::size_t words_for(std::size_t bytes) { return (bytes + 7) / 8; }

  template <typename Packet>
  void add_head(std::uint32_t stream, const Packet& packet, std::size_t tail_bytes) {
    const Header header{Packet::kType, stream, words_for(sizeof packet),
                        static_cast<std::uint32_t>(tail_bytes)};
    append(&header, sizeof header);
    append(&packet, sizeof packet);
  }

  void append(const void* bytes, std::size_t count) {
    if (count == 0) return;
    const std::size_t at = words_.size();
    words_.resize(at + words_for(count));
    std::memcpy(&words_[at], bytes, count);
  }

  std::vector<std::uint64_t> words_;
};

}  // namespace tickline::record

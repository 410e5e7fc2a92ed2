#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "formats/input/input.hpp"
#include "formats/perfetto/causes.hpp"

namespace tickline::formats::perfetto {

// A trace is a message whose field 1 repeats, so each packet follows this byte and its size.
inline constexpr char kPacketTag = 0x0a;

// A TracePacket, reduced to what Tickline reads.
struct Packet {
  struct Head {
    std::uint64_t timestamp = 0;
    std::uint32_t clock = 0;
    std::uint32_t sequence = 0;
    std::uint32_t machine = 0;
    bool has_timestamp : 1 = false;
    bool has_event : 1 = false;
    bool has_defaults : 1 = false;
    bool clears_state : 1 = false;
    bool needs_state : 1 = false;
    bool follows_loss : 1 = false;
    // These two stand in for what could not be read: a packet of this sequence, or some of any.
    bool is_broken : 1 = false;
    bool breaks_all : 1 = false;
  };

  // Its offset in the file, if the contents of compressed packets were inserted before them.
  std::int64_t position = 0;
  Head head;
  // Messages. One that comes twice is joined, which is how protobuf merges.
  std::string event, interned, defaults, snapshot, track, thread, process;

  // As the payload of a record, and back.
  void pack(std::string& payload) const;
  void unpack(std::string_view payload);
};

// Splits a trace into packets, and unpacks the compressed ones.
class PacketReader {
 public:
  using Visitor = std::function<void(const Packet& packet)>;

  PacketReader(Problems& problems, Visitor visit) : problems_(problems), visit_(std::move(visit)) {}

  enum class End { kWhole, kCutOff, kCorrupt };
  // If it is corrupt, the input is left at the damage.
  End read(Input& input);

  std::int64_t passed_over_count() const;
  // "ftrace_events 120, trace_config 1", the most frequent first.
  std::string passed_over() const;

 private:
  template <typename Bytes>
  End read_all(Bytes& bytes, int depth);
  void read_packet(std::string_view bytes, std::int64_t position, int depth);
  void read_compressed(std::string_view bytes, std::int64_t position, int depth);
  void reset_packet(std::int64_t position);
  void pass_over(std::uint32_t field);

  Problems& problems_;
  Visitor visit_;
  const Input* input_ = nullptr;
  Packet packet_;
  std::int64_t position_ = 0;
  std::map<std::uint32_t, std::int64_t> passed_over_;  // By field; 0 stands for all the rest.
};

}  // namespace tickline::formats::perfetto

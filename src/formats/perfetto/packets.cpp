#include "formats/perfetto/packets.hpp"

#include <algorithm>
#include <array>

#include "formats/input/decompress.hpp"
#include "formats/input/expansion.hpp"
#include "formats/perfetto/limits.hpp"
#include "formats/perfetto/wire.hpp"
#include "formats/sort/packing.hpp"

namespace tickline::formats::perfetto {

namespace {

constexpr std::size_t kMaxFrameBytes = 11;
constexpr std::size_t kMaxCountedKinds = 64;

enum PacketField : std::uint32_t {
  kTrustedUid = 3,
  kClockSnapshot = 6,
  kTimestamp = 8,
  kSequenceId = 10,
  kTrackEvent = 11,
  kInternedData = 12,
  kSequenceFlags = 13,
  kStateCleared = 41,
  kPreviousDropped = 42,
  kProcessDescriptor = 43,
  kThreadDescriptor = 44,
  kZlibPackets = 50,
  kClockId = 58,
  kDefaults = 59,
  kTrackDescriptor = 60,
  kTrustedPid = 79,
  kFirstOnSequence = 87,
  kMachineId = 98,
  kZstdPackets = 133,
};

constexpr std::pair<std::uint32_t, std::string_view> kKindNames[] = {
    {0, "others"},
    {1, "ftrace_events"},
    {2, "process_tree"},
    {5, "chrome_events"},
    {7, "sys_stats"},
    {9, "process_stats"},
    {33, "trace_config"},
    {34, "ftrace_stats"},
    {35, "trace_stats"},
    {36, "synchronization_marker"},
    {37, "profile_packet"},
    {38, "battery"},
    {39, "android_log"},
    {40, "power_rails"},
    {45, "system_info"},
    {46, "trigger"},
    {47, "packages_list"},
    {51, "chrome_metadata"},
    {52, "gpu_counter_event"},
    {53, "gpu_render_stage_event"},
    {54, "streaming_profile_packet"},
    {56, "heap_graph"},
    {66, "perf_sample"},
    {67, "cpu_info"},
    {69, "service_event"},
    {72, "extension_descriptor"},
    {73, "memory_tracker_snapshot"},
    {76, "frame_timeline_event"},
    {89, "trace_uuid"},
    {90, "track_event_range_of_interest"},
    {95, "etw_events"},
    {124, "trace_provenance"},
};

std::string name_of_kind(std::uint32_t field) {
  for (const auto& [number, name] : kKindNames) {
    if (number == field) return std::string(name);
  }
  return "field_" + std::to_string(field);
}

// Those that the second pass needs.
constexpr std::array kKeptMessages{&Packet::event,    &Packet::interned, &Packet::defaults,
                                   &Packet::snapshot, &Packet::track,    &Packet::thread};

class MemorySource : public ByteSource {
 public:
  explicit MemorySource(std::string_view bytes) : rest_(bytes) {}

  std::size_t read(std::span<char> into) override {
    const std::size_t count = rest_.copy(into.data(), into.size());
    rest_.remove_prefix(count);
    return count;
  }
  std::string damage() const override { return {}; }

 private:
  std::string_view rest_;
};

// Returns false for a field that is passed over.
bool take_field(const Field& field, Packet& packet) {
  Packet::Head& head = packet.head;
  switch (field.number()) {
    case kTimestamp:
      head.timestamp = field.uint64();
      head.has_timestamp = true;
      break;
    case kClockId:
      head.clock = field.uint32();
      break;
    case kSequenceId:
      head.sequence = field.uint32();
      break;
    case kMachineId:
      head.machine = field.uint32();
      break;
    case kSequenceFlags:
      head.clears_state |= (field.uint64() & 1) != 0;
      head.needs_state = (field.uint64() & 2) != 0;
      break;
    case kStateCleared:
      head.clears_state |= field.truth();
      break;
    case kPreviousDropped:
      head.follows_loss = field.truth();
      break;
    case kTrackEvent:
      packet.event += field.bytes();
      head.has_event = true;
      break;
    case kDefaults:
      packet.defaults += field.bytes();
      head.has_defaults = true;
      break;
    case kInternedData:
      packet.interned += field.bytes();
      break;
    case kClockSnapshot:
      packet.snapshot += field.bytes();
      break;
    case kTrackDescriptor:
      packet.track += field.bytes();
      break;
    case kThreadDescriptor:
      packet.thread += field.bytes();
      break;
    case kProcessDescriptor:
      packet.process += field.bytes();
      break;
    case kTrustedUid:
    case kTrustedPid:
    case kFirstOnSequence:
      break;
    default:
      return false;
  }
  return true;
}

}  // namespace

void Packet::pack(std::string& payload) const {
  std::size_t size_bytes = sizeof head;
  for (const auto message : kKeptMessages)
    size_bytes += sizeof(std::uint32_t) + (this->*message).size();
  payload.clear();
  Packer out(payload, size_bytes);
  out.put(head);
  for (const auto message : kKeptMessages) out.put_text<std::uint32_t>(this->*message);
}

void Packet::unpack(std::string_view payload) {
  Unpacker in(payload);
  head = in.take<Head>();
  for (const auto message : kKeptMessages) this->*message = in.take_text<std::uint32_t>();
}

template <typename Bytes>
PacketReader::End PacketReader::read_all(Bytes& bytes, int depth) {
  const auto consume = [&](std::size_t count) {
    bytes.consume(count);
    position_ += static_cast<std::int64_t>(count);
    if (depth > 0 && expands_too_far(input_->packed_bytes(), position_))
      input_->refuse("its compressed packets unpack to " + std::string(kExpansionLimit));
  };
  // Returns false if there are fewer.
  const auto discard = [&](std::uint64_t count) {
    while (count > 0 && !bytes.peek().empty()) {
      const std::size_t step = std::min<std::uint64_t>(count, bytes.peek().size());
      consume(step);
      count -= step;
    }
    return count == 0;
  };
  while (true) {
    const std::int64_t position = position_;
    const std::string_view frame = bytes.peek(kMaxFrameBytes);
    if (frame.empty()) return bytes.damage().empty() ? End::kWhole : End::kCutOff;
    if (frame[0] != kPacketTag) return End::kCorrupt;
    std::string_view rest = frame.substr(1);
    std::uint64_t size_bytes = 0;
    try {
      size_bytes = take_varint(rest);
    } catch (const Malformed& malformed) {
      if (!malformed.is_cut_off) return End::kCorrupt;
      consume(frame.size());
      return End::kCutOff;
    }
    consume(frame.size() - rest.size());
    if (size_bytes <= kMaxPacketBytes) {
      const std::string_view packet = bytes.peek(size_bytes).substr(0, size_bytes);
      if (packet.size() == size_bytes) read_packet(packet, position, depth);
    }
    if (!discard(size_bytes)) return End::kCutOff;
    if (size_bytes > kMaxPacketBytes) problems_.note(kHugePacket, position);
  }
}

PacketReader::End PacketReader::read(Input& input) {
  input_ = &input;
  return read_all(input, 0);
}

void PacketReader::read_packet(std::string_view bytes, std::int64_t position, int depth) {
  reset_packet(position);
  std::string_view compressed;
  std::uint32_t other_kind = 0;
  try {
    for (Field field(bytes); field.next();) {
      if (field.number() == kZlibPackets || field.number() == kZstdPackets) {
        compressed = field.bytes();
      } else if (!take_field(field, packet_) && field.has_bytes()) {
        other_kind = field.number();
      }
    }
  } catch (const Malformed&) {
    problems_.note(kBrokenPacket, position);
    const Packet::Head head = packet_.head;
    if (head.sequence == 0) return;
    reset_packet(position);
    packet_.head = {.sequence = head.sequence, .machine = head.machine, .is_broken = true};
    return visit_(packet_);
  }
  if (!compressed.empty()) return read_compressed(compressed, position, depth);
  // It is visited all the same, since its time may be a step of an incremental clock.
  if (other_kind != 0) pass_over(other_kind);
  visit_(packet_);
}

void PacketReader::read_compressed(std::string_view bytes, std::int64_t position, int depth) {
  if (depth < kMaxCompressionDepth) {
    Window contents(std::make_unique<MemorySource>(bytes));
    if (!decompress(contents)) decompress_zlib(contents);
    if (read_all(contents, depth + 1) == End::kWhole) return;
  }
  problems_.note(kBrokenCompression, position);
  reset_packet(position_);
  packet_.head.breaks_all = true;
  visit_(packet_);
}

void PacketReader::reset_packet(std::int64_t position) {
  packet_.position = position;
  packet_.head = {};
  for (const auto message : kKeptMessages) (packet_.*message).clear();
  packet_.process.clear();
}

void PacketReader::pass_over(std::uint32_t field) {
  const bool has_room = passed_over_.size() < kMaxCountedKinds || passed_over_.contains(field);
  ++passed_over_[has_room ? field : 0];
}

std::int64_t PacketReader::passed_over_count() const {
  std::int64_t total = 0;
  for (const auto& [field, count] : passed_over_) total += count;
  return total;
}

std::string PacketReader::passed_over() const {
  std::multimap<std::int64_t, std::uint32_t, std::greater<>> by_count;
  for (const auto& [field, count] : passed_over_) by_count.emplace(count, field);
  std::string list;
  for (const auto& [count, field] : by_count) {
    list += (list.empty() ? "" : ", ") + name_of_kind(field) + " " + std::to_string(count);
  }
  return list;
}

}  // namespace tickline::formats::perfetto

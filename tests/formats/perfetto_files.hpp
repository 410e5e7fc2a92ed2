#pragma once

// Writes Perfetto traces. It shares no code and no constant with the importer.

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

namespace tickline::test::proto {

inline std::string varint(std::uint64_t value) {
  std::string bytes;
  for (; value > 0x7f; value >>= 7) bytes += static_cast<char>(value | 0x80);
  return bytes + static_cast<char>(value);
}

// A field of each wire type.
inline std::string number(unsigned field, std::int64_t value) {
  return varint(field << 3) + varint(value);
}
inline std::string bytes(unsigned field, const std::string& value) {
  return varint(field << 3 | 2) + varint(value.size()) + value;
}
inline std::string little_endian(std::uint64_t value) {
  std::string all;
  for (int shift = 0; shift < 64; shift += 8) all += static_cast<char>(value >> shift);
  return all;
}
inline std::string fixed(unsigned field, std::uint64_t value) {
  return varint(field << 3 | 1) + little_endian(value);
}
inline std::string real(unsigned field, double value) {
  return fixed(field, std::bit_cast<std::uint64_t>(value));
}

// Fields of a packet.
inline std::string cleared() {
  return number(13, 1);
}
inline std::string needs_state() {
  return number(13, 2);
}
inline std::string dropped() {
  return number(42, 1);
}
inline std::string on_clock(int clock) {
  return number(58, clock);
}
inline std::string interned(unsigned table, int id, const std::string& text) {
  return bytes(12, bytes(table, number(1, id) + bytes(2, text)));
}
inline std::string reading(int clock, std::int64_t ticks, const std::string& more = "") {
  return bytes(1, number(1, clock) + number(2, ticks) + more);
}

// Fields of a track event.
inline std::string on(int track) {
  return number(11, track);
}
inline std::string begins(const std::string& name) {
  return number(9, 1) + bytes(23, name);
}
inline std::string begins(int name_id) {
  return number(9, 1) + number(10, name_id);
}
inline std::string ends() {
  return number(9, 2);
}
inline std::string instant(const std::string& name) {
  return number(9, 3) + bytes(23, name);
}
inline std::string legacy(char phase, const std::string& name, const std::string& more = "") {
  return bytes(23, name) + bytes(6, number(2, phase) + more);
}

// Whole packets.
inline std::string packet(const std::string& fields, int sequence = 1) {
  return bytes(1, number(10, sequence) + fields);
}
inline std::string at(std::int64_t time, const std::string& event, const std::string& more = "",
                      int sequence = 1) {
  return packet(number(8, time) + bytes(11, event) + more, sequence);
}
inline std::string track(int uuid, const std::string& fields) {
  return packet(bytes(60, number(1, uuid) + fields), 99);
}
inline std::string thread(int uuid, int pid, int tid, const std::string& more = "") {
  return track(uuid, bytes(4, number(1, pid) + number(2, tid) + more));
}
inline std::string process(int uuid, int pid, const std::string& more = "") {
  return track(uuid, bytes(3, number(1, pid) + more));
}
inline std::string slice(int uuid, const std::string& name, std::int64_t begin, std::int64_t end,
                         const std::string& more = "") {
  return at(begin, on(uuid) + begins(name) + more) + at(end, on(uuid) + ends());
}

}  // namespace tickline::test::proto

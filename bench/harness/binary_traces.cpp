#include "bench/harness/binary_traces.hpp"

#include <fmt/os.h>

#include <random>

#include "formats/go/wire.hpp"

namespace tickline::bench {
namespace {

using GoType = formats::go::Type;

constexpr std::uint64_t kNames = 50;

std::string varint(std::uint64_t value) {
  std::string bytes;
  for (; value > 0x7f; value >>= 7) bytes += static_cast<char>(value | 0x80);
  return bytes + static_cast<char>(value);
}

// Fields of protobuf.
std::string field(unsigned number, std::uint64_t value) {
  return varint(number << 3) + varint(value);
}
std::string field(unsigned number, const std::string& bytes) {
  return varint(number << 3 | 2) + varint(bytes.size()) + bytes;
}

std::string go_record(GoType type, std::initializer_list<std::uint64_t> numbers) {
  std::string bytes(1, static_cast<char>(type));
  for (const std::uint64_t number : numbers) bytes += varint(number);
  return bytes;
}

}  // namespace

std::int64_t write_perfetto_trace(const std::string& path, std::int64_t zones) {
  constexpr std::uint64_t kThreads = 8;
  constexpr int kDepth = 4;
  fmt::ostream file = fmt::output_file(path);
  const auto write_packet = [&](std::uint64_t thread, const std::string& fields) {
    file.print("{}", field(1, field(10, thread) + fields));
  };
  std::string names;
  for (std::uint64_t id = 1; id <= kNames; ++id)
    names += field(2, field(1, id) + field(2, fmt::format("task {}", id)));
  for (std::uint64_t thread = 1; thread <= kThreads; ++thread) {
    const std::string track = field(1, thread) + field(4, field(1, 1) + field(2, thread));
    write_packet(thread, field(13, 1) + field(12, names) + field(60, track));
  }

  std::minstd_rand random;
  std::uint64_t now_ns = 0;
  std::int64_t written = 0;
  for (; written < zones; written += kDepth) {
    const std::uint64_t thread = 1 + random() % kThreads;
    for (int edge = 0; edge < 2 * kDepth; ++edge) {
      const std::string event =
          edge < kDepth ? field(9, 1) + field(10, 1 + random() % kNames) : field(9, 2);
      now_ns += 1 + random() % 1000;
      write_packet(thread, field(8, now_ns) + field(11, field(11, thread) + event));
    }
  }
  return written;
}

std::int64_t write_go_trace(const std::string& path, std::int64_t zones) {
  constexpr int kRegionsInBatch = 4000;
  constexpr int kBatchesInGeneration = 25;
  constexpr std::uint64_t kRunningProcessor = 1;
  constexpr std::uint64_t kRunningGoroutine = 2;
  fmt::ostream file = fmt::output_file(path);
  file.print("{}", std::string_view("go 1.23 trace\0\0\0", 16));
  std::string names = go_record(GoType::kStrings, {});
  for (std::uint64_t id = 1; id <= kNames; ++id) {
    const std::string name = fmt::format("region {}", id);
    names += go_record(GoType::kString, {id, name.size()}) + name;
  }

  std::minstd_rand random;
  std::uint64_t now_ticks = 1;
  std::int64_t written = 0;
  for (std::uint64_t generation = 1; written < zones; ++generation) {
    const auto write_batch = [&](std::uint64_t thread, const std::string& payload) {
      file.print("{}{}", go_record(GoType::kBatch, {generation, thread, now_ticks, payload.size()}),
                 payload);
      now_ticks += 1'000'000;
    };
    write_batch(1, go_record(GoType::kProcStatus, {1, 0, kRunningProcessor}) +
                       go_record(GoType::kGoStatus, {1, 1, 1, kRunningGoroutine}));
    for (int batch = 0; batch < kBatchesInGeneration && written < zones; ++batch) {
      std::string events;
      for (int region = 0; region < kRegionsInBatch; ++region, ++written) {
        const std::uint64_t name = 1 + random() % kNames;
        for (const GoType type : {GoType::kRegionBegin, GoType::kRegionEnd})
          events += go_record(type, {1 + random() % 100, 0, name, 0});
      }
      write_batch(1, events);
    }
    write_batch(formats::go::kNobody, go_record(GoType::kFrequency, {1'000'000'000}));
    write_batch(formats::go::kNobody, names);
  }
  return written + 1;  // The goroutine's run is a zone of its processor.
}

}  // namespace tickline::bench

#include "chrome_trace_generator.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <array>
#include <bit>
#include <fstream>
#include <iterator>
#include <string_view>

#include "model/error.hpp"
#include "model/time.hpp"

namespace tickline::bench {
namespace {

constexpr std::uint64_t kSeed = 0x7469636b6c696e65;
constexpr std::uint64_t kThreads = 8;
constexpr std::uint64_t kSmallestEventBytes = 120;
constexpr Nanos kFirstTaskNs = 733'000'000'000;
constexpr Nanos kTaskPeriodNs = 1'000'000;

struct Slot {
  std::string_view category;
  std::string_view name;
  Nanos start_ns;
  Nanos end_ns;
};

// One task of a thread. Each edge moves by less than kJitterNs, so the zones always nest.
constexpr std::uint64_t kJitterNs = 9'000;
constexpr std::array<Slot, 8> kTask{{
    {"toplevel", "Scheduler::RunTask", 0, 950'000},
    {"input", "DispatchEvent", 10'000, 200'000},
    {"script", "FunctionCall", 20'000, 180'000},
    {"layout", "UpdateLayoutTree", 210'000, 600'000},
    {"layout", "RecalculateStyle", 220'000, 400'000},
    {"fonts", "ShapeText", 250'000, 300'000},
    {"paint", "PaintLayer", 610'000, 800'000},
    {"gpu", "SubmitFrame", 810'000, 930'000},
}};
constexpr std::array<std::string_view, 4> kFolders{"base/task", "ui/events", "cc/trees", "net"};

std::uint64_t mix(std::uint64_t value) {
  value = (value ^ kSeed ^ (value >> 31)) * 0x9e3779b97f4a7c15;
  value = (value ^ (value >> 29)) * 0xd1342543de82ef95;
  return value ^ (value >> 32);
}

// A shuffle of the numbers below 2^bits that needs no memory: every step can be undone.
std::uint64_t shuffled(std::uint64_t index, int bits) {
  const std::uint64_t mask = (std::uint64_t{1} << bits) - 1;
  for (int round = 0; round < 3; ++round) {
    index = (index * 0x9e3779b97f4a7c15 + kSeed) & mask;
    index ^= index >> (bits / 2 + 1);
  }
  return index;
}

void append_zone(std::string& text, std::uint64_t zone) {
  const std::uint64_t thread = zone % kThreads;
  const Slot& slot = kTask[zone / kThreads % kTask.size()];
  const auto task = static_cast<Nanos>(zone / kThreads / kTask.size());
  const std::uint64_t random = mix(zone);
  const Nanos task_ns = kFirstTaskNs + task * kTaskPeriodNs;
  const Nanos start_ns = task_ns + slot.start_ns + static_cast<Nanos>(random % kJitterNs);
  const Nanos end_ns = task_ns + slot.end_ns + static_cast<Nanos>((random >> 16) % kJitterNs);

  const auto out = std::back_inserter(text);
  const auto append_head = [&](char phase, Nanos time_ns) {
    fmt::format_to(out,
                   FMT_COMPILE(",\n{{\"name\":\"{}\",\"cat\":\"{}\",\"ph\":\"{}\",\"pid\":{},"
                               "\"tid\":{},\"ts\":{}.{:03},"),
                   slot.name, slot.category, phase, 4100 + thread / 4, 4200 + thread,
                   time_ns / 1000, time_ns % 1000);
  };
  // One thread writes B and E, and the others X.
  const bool paired = thread == 0;
  append_head(paired ? 'B' : 'X', start_ns);
  if (!paired) {
    const Nanos duration_ns = end_ns - start_ns;
    fmt::format_to(out, FMT_COMPILE("\"dur\":{}.{:03},"), duration_ns / 1000, duration_ns % 1000);
  }
  fmt::format_to(out, FMT_COMPILE("\"args\":{{\"src_file\":\"{}/unit_{}.cc\",\"sequence\":{}}}}}"),
                 kFolders[(random >> 32) % kFolders.size()], (random >> 40) % 500, task);
  if (paired) {
    append_head('E', end_ns);
    fmt::format_to(out, FMT_COMPILE("\"args\":{{\"result\":\"completed\",\"objects\":{}}}}}"),
                   (random >> 50) % 1000);
  }
}

}  // namespace

std::int64_t write_unsorted_chrome_trace(const std::string& path, std::uint64_t size_bytes) {
  std::ofstream file(path, std::ios::binary);
  if (!file) throw_system_error(path);
  std::string text =
      "{\"traceEvents\":[\n"
      R"({"name":"process_name","ph":"M","pid":4100,"args":{"name":"browser"}})";

  // The file is full before the shuffle runs out, so it holds a random choice of the zones.
  const int bits = static_cast<int>(std::bit_width(size_bytes / kSmallestEventBytes));
  std::uint64_t written_bytes = 0;
  std::int64_t zones = 0;
  while (written_bytes + text.size() < size_bytes) {
    append_zone(text, shuffled(zones++, bits));
    if (text.size() < (1U << 20)) continue;
    if (!(file << text)) throw_system_error(path);
    written_bytes += text.size();
    text.clear();
  }
  file << text << "\n]}\n";
  file.close();
  if (!file) throw_system_error(path);
  return zones;
}

}  // namespace tickline::bench

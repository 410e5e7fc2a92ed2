#pragma once

// Writes Go execution traces, so that these tests need no Go.

#include <map>
#include <string>
#include <variant>
#include <vector>

#include "formats/go/wire.hpp"
#include "support/memory_sink.hpp"

namespace tickline::test {

using GoType = formats::go::Type;
using Lines = std::vector<std::string>;

// The numbers of the status events.
namespace g_status {
enum : std::uint8_t { kRunnable = 1, kRunning, kInSystemCall, kWaiting };
}
namespace p_status {
enum : std::uint8_t { kRunning = 1, kIdle, kInSystemCall, kAbandoned };
}

// A number, a string, or a stack by its functions, the innermost first.
struct GoArgument {
  template <typename Number>
  requires std::is_integral_v<Number> || std::is_enum_v<Number> GoArgument(Number number)
      : value(static_cast<std::uint64_t>(number)) {}
  GoArgument(const char* text) : value(std::string(text)) {}
  GoArgument(std::string text) : value(std::move(text)) {}
  GoArgument(Lines functions) : value(std::move(functions)) {}

  std::variant<std::uint64_t, std::string, Lines> value;
};

std::string varint(std::uint64_t value);

class GoTrace {
 public:
  explicit GoTrace(int version = 26, std::uint64_t first_generation = 1,
                   std::uint64_t frequency_hz = 1'000'000'000);

  // The thread of the events that follow.
  GoTrace& on(std::uint64_t thread);
  GoTrace& at(std::uint64_t ticks, GoType type, const std::vector<GoArgument>& arguments = {});
  // Four events from this time on: thread 1 runs goroutine 1, main.main, on processor 0.
  GoTrace& start(std::uint64_t ticks, std::uint64_t processors = 1);
  GoTrace& sample(std::uint64_t ticks, std::uint64_t processor, std::uint64_t goroutine,
                  const Lines& stack);
  GoTrace& batch(const std::string& payload, bool is_experimental = false);
  // As in Go, its tables follow its events.
  GoTrace& end_generation();

  const std::string& bytes() const { return bytes_; }

 private:
  struct Events {
    std::string bytes;
    std::uint64_t base_ticks = 0;
    std::uint64_t last_ticks = 0;
  };

  std::uint64_t id_of(const GoArgument& argument);
  void write_batch(std::uint64_t thread, std::uint64_t base_ticks, const std::string& payload,
                   bool is_experimental = false);
  void write_table(GoType type, Lines& entries);

  int version_;
  std::uint64_t generation_;
  std::uint64_t frequency_hz_;
  std::uint64_t thread_ = 1;
  std::string bytes_;
  std::map<std::uint64_t, Events> events_;
  std::map<std::string, std::uint64_t> string_ids_;
  Lines strings_, stacks_, samples_;
};

MemorySink import_bytes(std::string_view bytes);
// Ends the generation first.
MemorySink import_trace(GoTrace& trace);
// The text of the Error, or "" if it is imported.
std::string refusal_of(std::string_view bytes);

// These take a track's name, or a goroutine's id. A zone is "name start-end", after a dot for each
// level of depth; its label stands for its name, and a "?" follows if it is unfinished.
Lines zones_of(const MemorySink& sink, std::string_view track);
// "state start-end on processor"
Lines states_of(const MemorySink& sink, std::string_view track);
// "kind start-end on track", and " dedicated" or " of all". By their start.
Lines pauses_of(const MemorySink& sink);
// "value at time"
Lines samples_of(const MemorySink& sink, std::string_view plot);

}  // namespace tickline::test

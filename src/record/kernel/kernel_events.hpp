#pragma once

// What the kernel tells of the recorded processes. Ids are those of the recorder's pid namespace,
// and times are those of CLOCK_MONOTONIC.

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "model/activity.hpp"

namespace tickline::record {

struct SwitchEvent {
  ThreadState state;
};

// A new thread, or the first of a new process.
struct ForkEvent {
  std::uint32_t parent_tid;
};

struct ExitEvent {};

struct NameEvent {
  std::string name;
  bool is_exec;
};

// Code was mapped.
struct MapEvent {
  std::uint64_t address = 0;
  std::uint64_t size_bytes = 0;
  std::uint64_t file_offset = 0;
  std::string path;
  std::string build_id;     // Its bytes, if the kernel could read it.
  std::uint64_t inode = 0;  // Otherwise.
};

struct SampleEvent {
  Nanos cpu_ns = 0;
  std::int64_t page_faults = 0;
  std::vector<std::uint64_t> registers;  // None for a 32-bit program.
  std::vector<std::uint64_t> stack;      // From the stack pointer up.
  // What the kernel found by following frame pointers, innermost first.
  std::vector<std::uint64_t> chain;
};

// The core's records may be missing from the event's time on.
struct LossEvent {
  Nanos until_ns;
  bool is_of_samples;
};

struct KernelEvent {
  Nanos time_ns = 0;
  std::uint32_t pid = 0;
  std::uint32_t tid = 0;
  std::uint32_t core = 0;
  std::variant<SwitchEvent, ForkEvent, ExitEvent, NameEvent, MapEvent, SampleEvent, LossEvent> what;
};

}  // namespace tickline::record

#pragma once

// What /proc tells of a running process.

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "record/kernel/kernel_events.hpp"

namespace tickline::record {

struct ProcessFacts {
  std::string name;
  pid_t process = 0;    // It differs if the id is that of a thread.
  pid_t inner_pid = 0;  // In its own pid namespace.
  uid_t user = 0;       // The effective one.
  bool has_ended = false;
  bool is_stopped = false;
};

// Nothing if there is no such process.
std::optional<ProcessFacts> process_facts(pid_t pid);

struct ThreadFacts {
  pid_t tid = 0;
  std::string name;
};

// The first thread comes first.
std::vector<ThreadFacts> threads_of(pid_t pid);

struct Mapping {
  MapEvent place;
  bool is_code = false;
};

std::vector<Mapping> mappings_of(pid_t pid);

}  // namespace tickline::record

#include "record/attach/process_facts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace tickline::record {

std::optional<ProcessFacts> process_facts(pid_t pid) {
  std::ifstream status(fmt::format("/proc/{}/status", pid));
  ProcessFacts facts{.inner_pid = pid};
  char state = 0;
  int threads = 0;
  for (std::string line; std::getline(status, line);) {
    std::istringstream fields(line);
    std::string key;
    fields >> key >> std::ws;
    if (key == "Name:") std::getline(fields, facts.name);
    if (key == "State:") fields >> state;
    if (key == "Tgid:") fields >> facts.process;
    if (key == "Threads:") fields >> threads;
    if (uid_t real = 0; key == "Uid:") fields >> real >> facts.user;
    for (pid_t id = 0; key == "NSpid:" && fields >> id;) facts.inner_pid = id;
  }
  if (facts.process == 0) return std::nullopt;
  // A main thread that has ended alone is a zombie too.
  facts.has_ended = (state == 'Z' || state == 'X') && threads <= 1;
  facts.is_stopped = state == 'T' || state == 't';
  return facts;
}

std::vector<ThreadFacts> threads_of(pid_t pid) {
  std::vector<ThreadFacts> threads;
  std::error_code gone;
  for (std::filesystem::directory_iterator entry(fmt::format("/proc/{}/task", pid), gone), end;
       entry != end; entry.increment(gone)) {
    ThreadFacts& thread = threads.emplace_back(ThreadFacts{std::stoi(entry->path().filename())});
    std::ifstream name(entry->path() / "comm");
    std::getline(name, thread.name);
  }
  std::partition(threads.begin(), threads.end(),
                 [&](const ThreadFacts& thread) { return thread.tid == pid; });
  return threads;
}

std::vector<Mapping> mappings_of(pid_t pid) {
  std::vector<Mapping> mappings;
  std::ifstream maps(fmt::format("/proc/{}/maps", pid));
  for (std::string line; std::getline(maps, line);) {
    std::istringstream fields(line);
    MapEvent place;
    std::uint64_t end = 0;
    char dash = 0;
    std::string rights;
    std::string device;
    fields >> std::hex >> place.address >> dash >> end >> rights >> place.file_offset >> device >>
        std::dec >> place.inode >> std::ws;
    std::getline(fields, place.path);
    if (place.path.empty()) place.path = "//anon";  // As the kernel's events name it.
    place.size_bytes = end - place.address;
    mappings.push_back({std::move(place), rights.find('x') != std::string::npos});
  }
  return mappings;
}

}  // namespace tickline::record

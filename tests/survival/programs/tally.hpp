#pragma once

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cstdint>
#include <memory>

// What the victim has truly done. It is in a file, so it outlives a kill.
struct Tally {
  std::atomic<pid_t> pid;
  std::atomic<bool> has_finished;
  // Of the zones called "counted": the first rises before each, and the second after it.
  std::atomic<std::int64_t> begun;
  std::atomic<std::int64_t> ended;
};

// Null if it fails.
inline std::shared_ptr<Tally> map_tally(const char* path) {
  const int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (file < 0 || ftruncate(file, sizeof(Tally)) != 0) return nullptr;
  void* memory = mmap(nullptr, sizeof(Tally), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
  if (memory == MAP_FAILED) return nullptr;
  return {static_cast<Tally*>(memory), [](Tally* tally) { munmap(tally, sizeof *tally); }};
}

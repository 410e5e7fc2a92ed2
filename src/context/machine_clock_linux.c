#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "context/machine_clock_system.h"

enum { kRandomBytes = 16 };

// Through syscall(), which is no cancellation point.
static size_t read_file(const char* path, unsigned char* text) {
  const long fd = syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
  if (fd < 0) return 0;
  const long bytes = syscall(SYS_read, fd, text, kTlBootNameBytes / 2);
  syscall(SYS_close, fd);
  return bytes > 0 ? (size_t)bytes : 0;
}

// These bytes also seed the stack protector, but only their hash, of half their size, gets out.
static size_t name_process(unsigned char* name) {
  const pid_t pid = getpid();
  const void* random = (const void*)getauxval(AT_RANDOM);
  const size_t bytes = random != NULL ? kRandomBytes : sizeof pid;
  memcpy(name, random != NULL ? random : &pid, bytes);
  return bytes;
}

size_t tl_machine_read_boot_name(unsigned char name[kTlBootNameBytes]) {
  const int saved_errno = errno;
  size_t bytes = read_file("/proc/sys/kernel/random/boot_id", name);
  bytes += bytes != 0 ? read_file("/proc/self/timens_offsets", name + bytes) : name_process(name);
  errno = saved_errno;
  return bytes;
}

static int64_t read_ns(clockid_t clock) {
  struct timespec now = {0, 0};
  clock_gettime(clock, &now);
  return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

int64_t tl_machine_least_asleep_ns(void) {
  const int64_t since_boot_ns = read_ns(CLOCK_BOOTTIME);
  return since_boot_ns - read_ns(CLOCK_MONOTONIC);
}

// Linux and Android. Calls that libc makes cancellation points go through syscall(): a thread that
// was cancelled inside an event would unwind through a destructor, and that ends a C++ program.

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

#include "runtime/platform/platform.h"
#include "runtime/platform/platform_clock.h"
#include "runtime/platform/platform_posix.h"
#include "tickline/remote.h"

#pragma weak tl_own_clock_ns
#pragma weak tl_own_clock_identity

static size_t read_file(const char* path, char* buffer, size_t capacity_bytes) {
  const long fd = syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
  if (fd < 0) return 0;
  const long bytes = syscall(SYS_read, fd, buffer, capacity_bytes);
  syscall(SYS_close, fd);
  return bytes > 0 ? (size_t)bytes : 0;
}

TlOwnClock tl_rt_find_own_clock(void) {
  return (TlOwnClock){tl_own_clock_ns, tl_own_clock_identity};
}

int64_t tl_rt_default_clock_ns(void) {
  return tl_rt_read_clock_ns(CLOCK_MONOTONIC);
}

int64_t tl_rt_system_ns(void) {
  return tl_rt_read_clock_ns(CLOCK_MONOTONIC);
}

#if defined(__x86_64__)

static bool lists_tsc(const char* path) {
  char names[256] = " ";
  read_file(path, names + 1, sizeof names - 2);
  return strstr(names, " tsc ") != NULL || strstr(names, " tsc\n") != NULL;
}

// The kernel tests the TSC, and takes it off its list of clocks if it fails. A virtual machine may
// prefer another clock although its TSC is sound.
bool tl_rt_counter_is_trusted(void) {
  if (lists_tsc("/sys/devices/system/clocksource/clocksource0/current_clocksource")) return true;
  return tl_rt_has_invariant_tsc() &&
         lists_tsc("/sys/devices/system/clocksource/clocksource0/available_clocksource");
}

#else

bool tl_rt_counter_is_trusted(void) {
#if defined(__aarch64__)
  return true;  // The architecture promises it.
#else
  return false;
#endif
}

#endif

uint64_t tl_rt_thread_id(void) {
  // The id of a thread's CPU clock encodes its tid, which saves a system call in its first event.
  clockid_t clock;
  if (pthread_getcpuclockid(pthread_self(), &clock) == 0) return (uint32_t)~clock >> 3;
  return (uint64_t)syscall(SYS_gettid);
}

static void (*exit_function)(void);

__attribute__((destructor(101))) static void call_exit_function(void) {
  void (*const function)(void) = __atomic_load_n(&exit_function, __ATOMIC_ACQUIRE);
  if (function != NULL) function();
}

void tl_rt_at_exit(void (*function)(void)) {
  __atomic_store_n(&exit_function, function, __ATOMIC_RELEASE);
}

static bool watched_thread_has_ended;

static void note_end_of_watched_thread(void* unused) {
  (void)unused;
  __atomic_store_n(&watched_thread_has_ended, true, __ATOMIC_RELAXED);
}

void tl_rt_watch_for_last_thread(void) {
  static pthread_key_t key;
  static bool has_key;
  has_key = has_key || pthread_key_create(&key, note_end_of_watched_thread) == 0;
  watched_thread_has_ended = false;
  if (has_key) pthread_setspecific(key, &key);
}

// A main thread that has ended stays in the count, as a zombie.
bool tl_rt_is_last_thread(void) {
  enum { kFieldsFromStateToThreads = 17 };
  if (!__atomic_load_n(&watched_thread_has_ended, __ATOMIC_RELAXED)) return false;
  char text[512] = "";
  read_file("/proc/self/stat", text, sizeof text - 1);
  const char* field = strrchr(text, ')');
  if (field == NULL || strncmp(++field, " Z ", 3) != 0) return false;
  for (int index = 0; index < kFieldsFromStateToThreads && field != NULL; ++index)
    field = strchr(field + 1, ' ');
  return field != NULL && strncmp(field, " 2 ", 3) == 0;
}

void tl_rt_sleep(int32_t duration_ns) {
  const long duration[2] = {0, duration_ns};
  syscall(SYS_nanosleep, duration, NULL);
}

void* tl_rt_map_page_wiped_by_fork(void) {
  const size_t bytes = (size_t)getpagesize();
  void* page = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (page == MAP_FAILED) return NULL;
  madvise(page, bytes, MADV_WIPEONFORK);
  return page;
}

void* tl_rt_map_zeros(size_t bytes) {
  void* memory =
      mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) return NULL;
  madvise(memory, bytes, MADV_NOHUGEPAGE);
  madvise(memory, bytes, MADV_DONTDUMP);
  return memory;
}

const char* tl_rt_variable(const char* name) {
#ifdef __ANDROID__
  const char* value = getauxval(AT_SECURE) == 0 ? getenv(name) : NULL;
#else
  const char* value = secure_getenv(name);
#endif
  return value != NULL ? value : "";
}

void tl_rt_complain(const char* what, const char* cause) {
  const char* const texts[] = {"tickline: ", what, ": ", cause, "\n"};
  struct iovec parts[sizeof texts / sizeof *texts];
  for (size_t index = 0; index < sizeof texts / sizeof *texts; ++index)
    parts[index] = (struct iovec){(void*)texts[index], strlen(texts[index])};
  syscall(SYS_writev, STDERR_FILENO, parts, sizeof parts / sizeof *parts);
}

bool tl_rt_fill_random(void* bytes, size_t count) {
  return syscall(SYS_getrandom, bytes, count, GRND_NONBLOCK) == (long)count;
}

size_t tl_rt_read_command_line(char* buffer, size_t capacity_bytes) {
#ifdef __ANDROID__
  const char* const name = getprogname();
#else
  const char* const name = program_invocation_name;
#endif
  size_t bytes = read_file("/proc/self/cmdline", buffer, capacity_bytes);
  if (bytes == 0 && name != NULL) {
    bytes = strnlen(name, capacity_bytes);
    memcpy(buffer, name, bytes);
  }
  return bytes;
}

uint64_t tl_rt_image_id(void) {
  // These bytes also seed the stack protector, so they are folded before they leave the process.
  uint32_t random[4] = {0};
  const void* source = (const void*)getauxval(AT_RANDOM);
  if (source != NULL) memcpy(random, source, sizeof random);
  return random[0] ^ random[1] ^ random[2] ^ random[3];
}

// Calls that libc makes cancellation points go through syscall(): a thread that was cancelled
// inside an event would unwind through a destructor, and that ends a C++ program.

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#if defined(__x86_64__)
#include <cpuid.h>
#endif

#include "context/machine_clock.h"
#include "runtime/platform.h"
#include "tickline/remote.h"
#include "wire/handshake.h"

#pragma weak tl_own_clock_ns
#pragma weak tl_own_clock_identity

// The kernel puts more than this between a handler's stack and that of the interrupted code.
enum { kLeastSignalFrameBytes = 768 };

static size_t read_file(const char* path, char* buffer, size_t capacity_bytes) {
  const long fd = syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
  if (fd < 0) return 0;
  const long bytes = syscall(SYS_read, fd, buffer, capacity_bytes);
  syscall(SYS_close, fd);
  return bytes > 0 ? (size_t)bytes : 0;
}

static int64_t read_ns(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

// A local recorder and the kernel's events are on the system's clock.
static bool uses_own_clock(void) {
  enum { kUnknown, kNo, kYes };
  static int known;
  if (tl_own_clock_ns == NULL) return false;
  int answer = __atomic_load_n(&known, __ATOMIC_RELAXED);
  if (answer == kUnknown) {
    answer = *tl_rt_variable(TL_RECORDER_VARIABLE) == '\0' ? kYes : kNo;
    __atomic_store_n(&known, answer, __ATOMIC_RELAXED);
  }
  return answer == kYes;
}

int64_t tl_rt_monotonic_ns(void) {
  return uses_own_clock() ? tl_own_clock_ns() : read_ns(CLOCK_MONOTONIC);
}

uint64_t tl_rt_clock_identity(void) {
  if (!uses_own_clock()) return tl_machine_clock_identity();
  if (tl_own_clock_identity != NULL) return tl_other_clock_identity(tl_own_clock_identity());
  return tl_other_clock_identity(tl_machine_clock_identity() ^ tl_rt_image_id());
}

int64_t tl_rt_system_ns(void) {
  return read_ns(CLOCK_MONOTONIC);
}

int64_t tl_rt_unix_ns(void) {
  return read_ns(CLOCK_REALTIME);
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
  unsigned eax, ebx, ecx, edx;
  const bool is_invariant = __get_cpuid(0x80000007, &eax, &ebx, &ecx, &edx) && (edx & 1u << 8) != 0;
  return is_invariant &&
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

uint64_t tl_rt_process_id(void) {
  return (uint64_t)getpid();
}

uint64_t tl_rt_thread_id(void) {
  // The id of a thread's CPU clock encodes its tid, which saves a system call in its first event.
  clockid_t clock;
  if (pthread_getcpuclockid(pthread_self(), &clock) == 0) return (uint32_t)~clock >> 3;
  return (uint64_t)syscall(SYS_gettid);
}

bool tl_rt_start_thread(void* (*function)(void*), const char* name, size_t stack_bytes) {
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  // Thread-local storage comes out of the stack, and a program may have much of it.
  if (stack_bytes != 0) pthread_attr_setstacksize(&attributes, stack_bytes);
  pthread_t thread;
  const bool has_started = pthread_create(&thread, &attributes, function, NULL) == 0 ||
                           pthread_create(&thread, NULL, function, NULL) == 0;
  if (has_started) {
    pthread_setname_np(thread, name);
    pthread_detach(thread);
  }
  pthread_attr_destroy(&attributes);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return has_started;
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

bool tl_rt_interrupts(uintptr_t now, uintptr_t then) {
  if (now + kLeastSignalFrameBytes < then) return true;
  // Addresses on an alternate signal stack say nothing about those on the thread's own.
  stack_t alternate;
  if (sigaltstack(NULL, &alternate) != 0 || (alternate.ss_flags & SS_ONSTACK) == 0) return false;
  return then - (uintptr_t)alternate.ss_sp >= alternate.ss_size;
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

void tl_rt_unmap(void* memory, size_t bytes) {
  munmap(memory, bytes);
}

void tl_rt_give_back(void* memory, size_t bytes) {
  const uintptr_t page_bytes = (uintptr_t)getpagesize();
  const uintptr_t start = ((uintptr_t)memory + page_bytes - 1) / page_bytes * page_bytes;
  const uintptr_t end = ((uintptr_t)memory + bytes) / page_bytes * page_bytes;
  if (start < end) madvise((void*)start, end - start, MADV_DONTNEED);
}

const char* tl_rt_variable(const char* name) {
  const char* value = secure_getenv(name);
  return value != NULL ? value : "";
}

bool tl_rt_full_path(const char* path, char* buffer, size_t capacity_bytes) {
  size_t used_bytes = 0;
  if (*path != '/') {
    if (getcwd(buffer, capacity_bytes) == NULL) return false;
    used_bytes = strlen(buffer);
    buffer[used_bytes++] = '/';
  }
  if (used_bytes + strlen(path) >= capacity_bytes) return false;
  memcpy(buffer + used_bytes, path, strlen(path) + 1);
  return true;
}

void tl_rt_complain(const char* what, const char* cause) {
  const char* const texts[] = {"tickline: ", what, ": ", cause, "\n"};
  struct iovec parts[sizeof texts / sizeof *texts];
  for (size_t index = 0; index < sizeof texts / sizeof *texts; ++index)
    parts[index] = (struct iovec){(void*)texts[index], strlen(texts[index])};
  syscall(SYS_writev, STDERR_FILENO, parts, sizeof parts / sizeof *parts);
}

uint64_t tl_rt_random_number(void) {
  uint64_t number = 0;
  if (syscall(SYS_getrandom, &number, sizeof number, GRND_NONBLOCK) == sizeof number) return number;
  return tl_other_clock_identity((uint64_t)tl_rt_unix_ns() ^ tl_rt_process_id() << 40);
}

size_t tl_rt_read_host_name(char* buffer, size_t capacity_bytes) {
  struct utsname names;
  if (uname(&names) != 0) return 0;
  const size_t bytes = strnlen(names.nodename, capacity_bytes);
  memcpy(buffer, names.nodename, bytes);
  return bytes;
}

size_t tl_rt_read_command_line(char* buffer, size_t capacity_bytes) {
  size_t bytes = read_file("/proc/self/cmdline", buffer, capacity_bytes);
  if (bytes == 0 && program_invocation_name != NULL) {
    bytes = strnlen(program_invocation_name, capacity_bytes);
    memcpy(buffer, program_invocation_name, bytes);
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

bool tl_rt_run_once(TlOnce* once, void (*function)(void)) {
  const uint64_t done = UINT64_MAX;
  if (__atomic_load_n(&once->state, __ATOMIC_ACQUIRE) == done) return true;

  const int saved_errno = errno;
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const uint64_t self = (uint64_t)syscall(SYS_gettid);
  uint64_t runner = 0;
  if (__atomic_compare_exchange_n(&once->state, &runner, self, false, __ATOMIC_ACQUIRE,
                                  __ATOMIC_ACQUIRE)) {
    function();
    __atomic_store_n(&once->state, done, __ATOMIC_RELEASE);
  } else if (runner != self) {
    while (__atomic_load_n(&once->state, __ATOMIC_ACQUIRE) != done) tl_rt_sleep(50000);
  }
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  errno = saved_errno;
  return runner != self;
}

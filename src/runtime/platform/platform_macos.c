#include <crt_externs.h>
#include <dlfcn.h>
#include <mach/mach.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#include "runtime/platform/platform.h"
#include "runtime/platform/platform_clock.h"
#include "runtime/platform/platform_posix.h"

TlOwnClock tl_rt_find_own_clock(void) {
  return (TlOwnClock){(int64_t(*)(void))dlsym(RTLD_DEFAULT, "tl_own_clock_ns"),
                      (uint64_t(*)(void))dlsym(RTLD_DEFAULT, "tl_own_clock_identity")};
}

// That of mach_absolute_time(), and so of input events and audio. It stands still in a suspend.
int64_t tl_rt_default_clock_ns(void) {
  return (int64_t)clock_gettime_nsec_np(CLOCK_UPTIME_RAW);
}

int64_t tl_rt_system_ns(void) {
  return tl_rt_default_clock_ns();
}

bool tl_rt_counter_is_trusted(void) {
#ifdef __aarch64__
  return true;
#else
  return tl_rt_has_invariant_tsc();
#endif
}

uint64_t tl_rt_thread_id(void) {
  uint64_t id = 0;
  pthread_threadid_np(NULL, &id);
  return id;
}

static void (*exit_function)(void);

static void call_exit_function(void) {
  __atomic_load_n(&exit_function, __ATOMIC_ACQUIRE)();
}

// Mach-O has no priorities for destructors. This one misses only those of objects that were made
// before the runtime started.
void tl_rt_at_exit(void (*function)(void)) {
  if (__atomic_exchange_n(&exit_function, function, __ATOMIC_ACQ_REL) == NULL)
    atexit(call_exit_function);
}

void tl_rt_watch_for_last_thread(void) {}

bool tl_rt_is_last_thread(void) {
  thread_act_array_t threads;
  mach_msg_type_number_t count;
  if (task_threads(mach_task_self(), &threads, &count) != KERN_SUCCESS) return false;
  for (mach_msg_type_number_t index = 0; index < count; ++index)
    mach_port_deallocate(mach_task_self(), threads[index]);
  vm_deallocate(mach_task_self(), (vm_address_t)threads, count * sizeof *threads);
  return count == 1;
}

void tl_rt_sleep(int32_t duration_ns) {
  const TlCallerState caller = tl_rt_shield_caller();
  nanosleep(&(struct timespec){0, duration_ns}, NULL);
  tl_rt_restore_caller(caller);
}

// Nothing wipes it here. Every fork runs the handlers of tl_rt_at_fork, which reset its users.
void* tl_rt_map_page_wiped_by_fork(void) {
  return tl_rt_map_zeros((size_t)getpagesize());
}

void* tl_rt_map_zeros(size_t bytes) {
  void* memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
  return memory != MAP_FAILED ? memory : NULL;
}

const char* tl_rt_variable(const char* name) {
  const char* value = issetugid() ? NULL : getenv(name);
  return value != NULL ? value : "";
}

void tl_rt_complain(const char* what, const char* cause) {
  const char* const texts[] = {"tickline: ", what, ": ", cause, "\n"};
  struct iovec parts[sizeof texts / sizeof *texts];
  for (size_t index = 0; index < sizeof texts / sizeof *texts; ++index)
    parts[index] = (struct iovec){(void*)texts[index], strlen(texts[index])};
  const TlCallerState caller = tl_rt_shield_caller();
  writev(STDERR_FILENO, parts, sizeof parts / sizeof *parts);
  tl_rt_restore_caller(caller);
}

bool tl_rt_fill_random(void* bytes, size_t count) {
  arc4random_buf(bytes, count);
  return true;
}

size_t tl_rt_read_command_line(char* buffer, size_t capacity_bytes) {
  size_t bytes = 0;
  for (char** word = *_NSGetArgv(); word != NULL && *word != NULL; ++word) {
    const size_t wanted = strlen(*word) + 1;
    const size_t taken = wanted < capacity_bytes - bytes ? wanted : capacity_bytes - bytes;
    memcpy(buffer + bytes, *word, taken);
    bytes += taken;
  }
  return bytes;
}

uint64_t tl_rt_image_id(void) {
  static uint32_t known;
  uint32_t id = 0;
  const uint32_t drawn = arc4random() | 1;
  return __atomic_compare_exchange_n(&known, &id, drawn, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED)
             ? drawn
             : id;
}

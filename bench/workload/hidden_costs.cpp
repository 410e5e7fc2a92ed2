#include "bench/workload/hidden_costs.hpp"

#include <dlfcn.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <mutex>
#include <system_error>
#include <thread>

namespace {

thread_local std::int64_t allocations = 0;
thread_local std::int64_t locks = 0;
std::atomic<std::int64_t> system_calls = 0;

}  // namespace

// Defines a function of the C library so that it counts its calls and passes them on.
#define COUNT_CALLS(counter, Result, name, parameters, arguments)                            \
  extern "C" Result name parameters noexcept {                                               \
    static const auto original = reinterpret_cast<decltype(name)*>(dlsym(RTLD_NEXT, #name)); \
    ++(counter);                                                                             \
    return original arguments;                                                               \
  }

COUNT_CALLS(allocations, void*, malloc, (size_t bytes), (bytes))
COUNT_CALLS(allocations, void*, calloc, (size_t count, size_t bytes), (count, bytes))
COUNT_CALLS(allocations, void*, realloc, (void* block, size_t bytes), (block, bytes))
COUNT_CALLS(allocations, void*, aligned_alloc, (size_t align, size_t bytes), (align, bytes))
COUNT_CALLS(allocations, int, posix_memalign, (void** block, size_t align, size_t bytes),
            (block, align, bytes))
COUNT_CALLS(locks, int, pthread_mutex_lock, (pthread_mutex_t * lock), (lock))
COUNT_CALLS(locks, int, pthread_mutex_trylock, (pthread_mutex_t * lock), (lock))
COUNT_CALLS(locks, int, pthread_rwlock_rdlock, (pthread_rwlock_t * lock), (lock))
COUNT_CALLS(locks, int, pthread_rwlock_wrlock, (pthread_rwlock_t * lock), (lock))
COUNT_CALLS(locks, int, pthread_spin_lock, (pthread_spinlock_t * lock), (lock))

namespace tickline::bench {
namespace {

// The kernel holds each system call of the watched thread until this has counted it.
void count_system_calls(int listener) {
  while (true) {
    seccomp_notif call{};
    if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &call) != 0) continue;
    ++system_calls;
    seccomp_notif_resp answer{.id = call.id, .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
    ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &answer);
  }
}

void watch_system_calls() {
  // The counting thread starts first, so that it does not inherit the filter. It polls, because
  // waking it would take a system call that nobody could answer yet.
  static std::atomic<int> listener = -1;
  std::thread([] {
    while (listener < 0) std::this_thread::yield();
    count_system_calls(listener);
  }).detach();

  sock_filter notify = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF);
  const sock_fprog program{.len = 1, .filter = &notify};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0) {
    listener = static_cast<int>(
        syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER, &program));
  }
  if (listener < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot count system calls");
  }
}

std::int64_t page_faults() {
  rusage usage{};
  getrusage(RUSAGE_THREAD, &usage);
  return usage.ru_minflt + usage.ru_majflt;
}

void cause_each_cost() {
  void* volatile block = std::malloc(1);
  std::free(block);
  std::mutex mutex;
  const std::lock_guard lock(mutex);
  void* page = mmap(nullptr, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (page != MAP_FAILED) *static_cast<volatile char*>(page) = 1;
}

}  // namespace

void start_counting_hidden_costs() {
  watch_system_calls();
  HiddenCosts seen;
  add_hidden_costs(seen, cause_each_cost);
  if (seen.allocations == 0 || seen.locks == 0 || seen.system_calls == 0 || seen.page_faults == 0) {
    throw std::runtime_error("a counter of hidden costs does not work on this system");
  }
}

void add_hidden_costs(HiddenCosts& costs, void (*work)()) {
  // Reading the faults is a system call, so it stays outside the other readings.
  costs.page_faults -= page_faults();
  costs.system_calls -= system_calls;
  costs.allocations -= allocations;
  costs.locks -= locks;
  work();
  costs.locks += locks;
  costs.allocations += allocations;
  costs.system_calls += system_calls;
  costs.page_faults += page_faults();
}

}  // namespace tickline::bench

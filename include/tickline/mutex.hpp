// The standard library's locks, with a name: they record each wait, each hold and each
// notification.
//
//   tickline::Mutex assets{"assets"};
//   std::lock_guard lock(assets);
//
// With a literal name a Mutex is initialised before any code runs, as a std::mutex is.

#ifndef TICKLINE_MUTEX_HPP
#define TICKLINE_MUTEX_HPP

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <shared_mutex>
#include <type_traits>
#include <utility>

#include "tickline.h"

namespace tickline {
namespace detail {

// Its address stands for its lock's.
class LockRecorder {
 public:
  // Only a lock that is initialised as a constant keeps the pointer: any other may outlive the
  // array, or the plug-in that holds it.
  template <size_t kBytes>
  constexpr LockRecorder(const char (&name)[kBytes], int is_condition)
      : literal_(__builtin_is_constant_evaluated() ? name : ""),
        id_(__builtin_is_constant_evaluated() ? 0 : define(name, is_condition)) {}
  LockRecorder(const LockRecorder&) = delete;
  LockRecorder& operator=(const LockRecorder&) = delete;

#ifdef TICKLINE_DISABLE
  template <typename Text>
  LockRecorder(Text&& /*name*/, int /*is_condition*/) {}
  TL_IMPL_ALWAYS_INLINE static bool is_on() {
    return false;
  }
  TL_IMPL_ALWAYS_INLINE static void record(const void*, uint32_t, tl_impl_lock_step) {}
  TL_IMPL_ALWAYS_INLINE uint32_t id(int /*is_condition*/) {
    return (void)literal_, (void)id_, (void)depth_, 0;
  }
  TL_IMPL_ALWAYS_INLINE static uint32_t define(const char* /*name*/, int /*is_condition*/) {
    return 0;
  }
  TL_IMPL_ALWAYS_INLINE void record_hold() {}
  TL_IMPL_ALWAYS_INLINE void record_release() {}
#else
  template <typename Text>
  LockRecorder(Text&& name, int is_condition)
      : id_(tl_impl_define_lock(tl_impl_name_of(name), is_condition)) {}
  TL_IMPL_ALWAYS_INLINE static bool is_on() {
    return TL_IMPL_READ_GATE() != TL_IMPL_GATE_OFF;
  }

  TL_IMPL_ALWAYS_INLINE static void record(const void* lock, uint32_t id, tl_impl_lock_step step) {
    if (is_on()) tl_impl_lock(lock, id, step);
  }
  TL_IMPL_ALWAYS_INLINE uint32_t id(int is_condition) {
    uint32_t known = id_.load(std::memory_order_acquire);
    if (known != 0 || !is_on()) return known;
    known = define(literal_, is_condition);
    id_.store(known, std::memory_order_release);
    return known;
  }
  TL_IMPL_ALWAYS_INLINE static uint32_t define(const char* name, int is_condition) {
    return tl_impl_define_lock(tl_impl_name_of(name), is_condition);
  }
  // Both are called with the lock held. Taking a recursive lock again is no further hold.
  TL_IMPL_ALWAYS_INLINE void record_hold() {
    if (depth_++ == 0) record(TL_IMPL_LOCK_ACQUIRED);
  }
  TL_IMPL_ALWAYS_INLINE void record_release() {
    if (--depth_ == 0) record(TL_IMPL_LOCK_RELEASED);
  }
#endif

  TL_IMPL_ALWAYS_INLINE void record(tl_impl_lock_step step) {
    if (is_on()) record(this, id(step == TL_IMPL_CONDITION_NOTIFY ? 1 : 0), step);
  }

 private:
  const char* literal_ = "";
  std::atomic<uint32_t> id_{0};
  uint32_t depth_ = 0;
};

}  // namespace detail

// Wraps any lock with lock(), try_lock() and unlock(). The other calls exist if it has them.
template <typename Inner>
class BasicMutex {
 public:
  constexpr BasicMutex() : recorder_("mutex", 0) {}
  template <typename Text,
            typename = std::enable_if_t<!std::is_same_v<std::decay_t<Text>, BasicMutex>>>
  constexpr explicit BasicMutex(Text&& name) : recorder_(name, 0) {}

  void lock() {
    // Only a lock that is taken makes a wait.
    if (!recorder_.is_on() || !inner_.try_lock()) {
      recorder_.record(TL_IMPL_LOCK_WAIT);
      inner_.lock();
    }
    recorder_.record_hold();
  }
  bool try_lock() {
    const bool is_taken = inner_.try_lock();
    if (is_taken) recorder_.record_hold();
    return is_taken;
  }
  template <typename Duration>
  bool try_lock_for(const Duration& timeout) {
    return try_lock_until(std::chrono::steady_clock::now() + timeout);
  }
  template <typename Time>
  bool try_lock_until(const Time& deadline) {
    if (try_lock()) return true;
    recorder_.record(TL_IMPL_LOCK_WAIT);
    const bool is_taken = inner_.try_lock_until(deadline);
    is_taken ? recorder_.record_hold() : recorder_.record(TL_IMPL_LOCK_TIMED_OUT);
    return is_taken;
  }
  void unlock() {
    recorder_.record_release();
    inner_.unlock();
  }

  void lock_shared() {
    if (!recorder_.is_on() || !inner_.try_lock_shared()) {
      recorder_.record(TL_IMPL_LOCK_WAIT_SHARED);
      inner_.lock_shared();
    }
    recorder_.record(TL_IMPL_LOCK_ACQUIRED_SHARED);
  }
  bool try_lock_shared() {
    const bool is_taken = inner_.try_lock_shared();
    if (is_taken) recorder_.record(TL_IMPL_LOCK_ACQUIRED_SHARED);
    return is_taken;
  }
  void unlock_shared() {
    recorder_.record(TL_IMPL_LOCK_RELEASED);
    inner_.unlock_shared();
  }

 private:
  detail::LockRecorder recorder_;
  Inner inner_;
};

using Mutex = BasicMutex<std::mutex>;
using RecursiveMutex = BasicMutex<std::recursive_mutex>;
using TimedMutex = BasicMutex<std::timed_mutex>;
using SharedMutex = BasicMutex<std::shared_mutex>;

// In place of std::condition_variable or std::condition_variable_any. It takes any lock.
class ConditionVariable {
 public:
  ConditionVariable() : recorder_("condition", 1) {}
  template <typename Text,
            typename = std::enable_if_t<!std::is_same_v<std::decay_t<Text>, ConditionVariable>>>
  explicit ConditionVariable(Text&& name) : recorder_(name, 1) {}

  void notify_one() noexcept {
    recorder_.record(TL_IMPL_CONDITION_NOTIFY);
    inner_.notify_one();
  }
  void notify_all() noexcept {
    recorder_.record(TL_IMPL_CONDITION_NOTIFY);
    inner_.notify_all();
  }

  // The rest is nothing, a predicate, or a stop token and a predicate.
  template <typename Lock, typename... Rest>
  auto wait(Lock& lock, Rest&&... rest) {
    auto watched = watch(lock, [] { return false; });
    return inner_.wait(watched, std::forward<Rest>(rest)...);
  }
  template <typename Lock, typename Clock, typename Duration, typename... Predicate>
  auto wait_until(Lock& lock, const std::chrono::time_point<Clock, Duration>& deadline,
                  Predicate&&... predicate) {
    auto watched = watch(lock, [&deadline] { return Clock::now() >= deadline; });
    return inner_.wait_until(watched, deadline, std::forward<Predicate>(predicate)...);
  }
  template <typename Lock, typename Duration, typename... Predicate>
  auto wait_for(Lock& lock, const Duration& timeout, Predicate&&... predicate) {
    using Clock = std::chrono::steady_clock;
    return wait_until(lock, Clock::now() + std::chrono::ceil<Clock::duration>(timeout),
                      std::forward<Predicate>(predicate)...);
  }

 private:
  // The wait lies between the unlock and the lock, and so apart from any wait for the lock itself.
  template <typename Lock, typename IsLate>
  struct Watched {
    void unlock() {
      const uint32_t id = recorder->id(1);
      inner.unlock();
      detail::LockRecorder::record(recorder, id, TL_IMPL_CONDITION_WAIT);
    }
    void lock() {
      // The condition may be gone by now, so only its address is used.
      if (detail::LockRecorder::is_on()) {
        detail::LockRecorder::record(recorder, 0,
                                     is_late() ? TL_IMPL_LOCK_TIMED_OUT : TL_IMPL_CONDITION_WOKEN);
      }
      inner.lock();
    }

    Lock& inner;
    detail::LockRecorder* recorder;
    IsLate is_late;
  };

  template <typename Lock, typename IsLate>
  Watched<Lock, IsLate> watch(Lock& lock, IsLate is_late) {
    return {lock, &recorder_, is_late};
  }

  detail::LockRecorder recorder_;
  std::condition_variable_any inner_;
};

}  // namespace tickline

#endif

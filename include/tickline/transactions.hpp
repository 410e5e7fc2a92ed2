// Transactions for C++17 and later: all of <tickline/transactions.h>, and wrappers that carry the
// context across threads. coroutines.hpp adds C++20's coroutines.
//
//   TL_ACTION("search");
//   pool.post(tickline::wrap("rank", [] { ...; TL_UI_UPDATE("results"); }));
//
// A name or a key may be anything that the macros take. The category of a hand-off or a wait is
// `queue` unless one is given.

#ifndef TICKLINE_TRANSACTIONS_HPP
#define TICKLINE_TRANSACTIONS_HPP

#include <chrono>
#include <functional>
#include <future>
#include <type_traits>
#include <utility>

#include "detail/tracking.hpp"

namespace tickline {

// The value is an integer, a real, a bool or a text.
template <typename Key, typename Value>
TL_IMPL_INLINE void attribute(const Key& key, const Value& value) {
  detail::set_attribute(key, value, false);
}

// As tl_process_attribute_text and its like.
template <typename Key, typename Value>
TL_IMPL_INLINE bool process_attribute(const Key& key, const Value& value) {
  return detail::set_attribute(key, value, true);
}

// A function that runs as a step of the transaction in which it was wrapped, and afterwards leaves
// its thread as it found it.
template <typename Function>
class Callback : private detail::HandOff {
 public:
  template <typename Name>
  Callback(const Name& name, Function function, tl_category category)
      : detail::HandOff(name, category), function_(std::move(function)) {}

  template <typename... Arguments>
  auto operator()(Arguments&&... arguments) -> std::invoke_result_t<Function&, Arguments...> {
    const detail::Resumed step(*this);
    return std::invoke(function_, std::forward<Arguments>(arguments)...);
  }
  template <typename... Arguments, typename Constant = const Function,
            typename = std::enable_if_t<std::is_invocable_v<Constant&, Arguments...>>>
  decltype(auto) operator()(Arguments&&... arguments) const {
    const detail::Resumed step(*this);
    return std::invoke(function_, std::forward<Arguments>(arguments)...);
  }

 private:
  Function function_;
};

// Hands the function off: call it where the work is queued.
template <typename Name, typename Function>
Callback<std::decay_t<Function>> wrap(const Name& name, Function&& function,
                                      tl_category category = TL_CATEGORY_QUEUE) {
  return {name, std::forward<Function>(function), category};
}

// These take any condition variable.
template <typename Condition>
void notify_one(Condition& condition) {
  tl_signal(&condition);
  condition.notify_one();
}

template <typename Condition>
void notify_all(Condition& condition) {
  tl_signal(&condition);
  condition.notify_all();
}

// The wait is released by the last notification before it ends.
template <typename Name, typename Condition, typename Lock, typename Predicate>
void wait(const Name& name, Condition& condition, Lock& lock, Predicate&& is_done,
          tl_category category = TL_CATEGORY_QUEUE) {
  const detail::Wait step(name, category, detail::object_at(&condition));
  condition.wait(lock, std::forward<Predicate>(is_done));
}

// These two return false after a timeout.
template <typename Name, typename Condition, typename Lock, typename Time, typename Predicate>
bool wait_until(const Name& name, Condition& condition, Lock& lock, const Time& deadline,
                Predicate&& is_done, tl_category category = TL_CATEGORY_QUEUE) {
  detail::Wait step(name, category, detail::object_at(&condition));
  return step.settle(condition.wait_until(lock, deadline, std::forward<Predicate>(is_done)));
}

template <typename Name, typename Condition, typename Lock, typename Duration, typename Predicate>
bool wait_for(const Name& name, Condition& condition, Lock& lock, const Duration& timeout,
              Predicate&& is_done, tl_category category = TL_CATEGORY_QUEUE) {
  detail::Wait step(name, category, detail::object_at(&condition));
  return step.settle(condition.wait_for(lock, timeout, std::forward<Predicate>(is_done)));
}

// A std::future whose waits are steps, each released by the work that gives the value.
template <typename Value, typename Inner = std::future<Value>>
class Future : private detail::Awaited {
 public:
  Future() = default;
  Future(Inner inner, const detail::Awaited& awaited, bool is_of_async = false)
      : detail::Awaited(awaited), inner_(std::move(inner)), is_of_async_(is_of_async) {}
  Future(const Future&) = default;
  Future(Future&&) noexcept = default;
  Future& operator=(Future other) noexcept {
    // `other` leaves with the old state, and waits for it if need be.
    std::swap<detail::Awaited>(*this, other);
    std::swap(inner_, other.inner_);
    std::swap(is_of_async_, other.is_of_async_);
    return *this;
  }
  // That of std::async blocks here until its work is done.
  ~Future() {
    if (is_of_async_ && valid()) wait();
  }

  // As in the standard library, only a shared one may be const.
  template <typename Constant = const Inner>
  auto get() const -> decltype(std::declval<Constant&>().get()) {
    const detail::Wait step(*this);
    return inner_.get();
  }
  decltype(auto) get() {
    const detail::Wait step(*this);
    return inner_.get();
  }
  void wait() const {
    const detail::Wait step(*this);
    inner_.wait();
  }
  template <typename Duration>
  std::future_status wait_for(const Duration& timeout) const {
    // Polling is no wait.
    if (timeout <= Duration::zero()) return inner_.wait_for(timeout);
    return wait_until(std::chrono::steady_clock::now() + timeout);
  }
  template <typename Time>
  std::future_status wait_until(const Time& deadline) const {
    detail::Wait step(*this);
    const std::future_status status = inner_.wait_until(deadline);
    step.settle(status != std::future_status::timeout);
    return status;
  }
  bool valid() const noexcept { return inner_.valid(); }
  Future<Value, std::shared_future<Value>> share() { return {inner_.share(), *this}; }

 private:
  Inner inner_;
  bool is_of_async_ = false;
};

template <typename Value>
using SharedFuture = Future<Value, std::shared_future<Value>>;

// In place of std::promise. The waits of its future get the name and the category.
template <typename Value>
class Promise : private detail::Awaited {
 public:
  Promise() : Promise("future") {}
  template <typename Name, typename = std::enable_if_t<!std::is_same_v<Name, Promise>>>
  explicit Promise(const Name& name, tl_category category = TL_CATEGORY_QUEUE)
      : detail::Awaited(name, category) {}

  Future<Value> get_future() { return {inner_.get_future(), *this}; }
  void set_value() { signal(), inner_.set_value(); }
  template <typename Given = Value>
  void set_value(Given&& value) {
    signal();
    inner_.set_value(std::forward<Given>(value));
  }
  void set_exception(const std::exception_ptr& error) { signal(), inner_.set_exception(error); }

 private:
  std::promise<Value> inner_;
};

// As std::async with std::launch::async.
template <typename Name, typename Function, typename... Arguments>
auto async(const Name& name, Function&& function, Arguments&&... arguments) {
  using Value = std::invoke_result_t<std::decay_t<Function>, std::decay_t<Arguments>...>;
  const detail::Awaited result(name, TL_CATEGORY_QUEUE);
  auto run = [result](auto&& callable, auto&&... rest) -> Value {
    const detail::SignalAtExit done{result};
    return std::invoke(std::forward<decltype(callable)>(callable),
                       std::forward<decltype(rest)>(rest)...);
  };
  return Future<Value>(
      std::async(std::launch::async, tickline::wrap(name, run), std::forward<Function>(function),
                 std::forward<Arguments>(arguments)...),
      result, true);
}

}  // namespace tickline

#endif

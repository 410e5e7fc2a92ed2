// Transactions and zones in C++20 coroutines, which may resume on any thread.
//
//   Task load() {
//     tickline::Coroutine tracked("load");
//     auto bytes = co_await tracked(read_file(), TL_CATEGORY_DISK);
//     TL_UI_UPDATE("page");
//   }
//
// A coroutine is one step, and each suspension a wait inside it. It is also a fiber: while it is
// suspended, neither its steps nor its zones are current on any thread.

#ifndef TICKLINE_COROUTINES_HPP
#define TICKLINE_COROUTINES_HPP

#include <coroutine>

#include "detail/coroutine_state.hpp"
#include "transactions.hpp"

namespace tickline {
namespace detail {

template <typename Awaitable>
decltype(auto) awaiter_of(Awaitable&& awaitable) {
  if constexpr (requires { std::forward<Awaitable>(awaitable).operator co_await(); }) {
    return std::forward<Awaitable>(awaitable).operator co_await();
  } else if constexpr (requires { operator co_await(std::forward<Awaitable>(awaitable)); }) {
    return operator co_await(std::forward<Awaitable>(awaitable));
  } else {
    return static_cast<Awaitable&>(awaitable);
  }
}

// A temporary awaitable lasts to the end of the co_await's expression, so this may refer to it.
template <typename Awaitable>
class TrackedAwaiter {
 public:
  TrackedAwaiter(CoroutineState& state, Awaitable&& awaitable, tl_category category, bool joins)
      : state_(state),
        inner_(awaiter_of(std::forward<Awaitable>(awaitable))),
        category_(category),
        joins_(joins) {}
  TrackedAwaiter(const TrackedAwaiter&) = delete;
  TrackedAwaiter& operator=(const TrackedAwaiter&) = delete;
  // If the coroutine is destroyed while it is suspended, its zones and steps still end in it.
  ~TrackedAwaiter() { state_.resume(joins_); }

  bool await_ready() { return inner_.await_ready(); }
  // Once the inner call has begun, the frame may be another thread's, or gone. Clang before 17
  // would put the locals of an inlined call there.
  template <typename Promise>
  TL_IMPL_NEVER_INLINE auto await_suspend(std::coroutine_handle<Promise> handle) {
    const ContextScope lent(state_.suspend(category_));
    return inner_.await_suspend(handle);
  }
  decltype(auto) await_resume() {
    state_.resume(joins_);
    return inner_.await_resume();
  }

 private:
  CoroutineState& state_;
  decltype(awaiter_of(std::declval<Awaitable>())) inner_;
  tl_category category_;
  bool joins_;
};

template <typename Awaitable>
inline constexpr bool kIsTask = requires {
  typename std::remove_cvref_t<Awaitable>::promise_type;
};

}  // namespace detail

// The first local of a coroutine. Each co_await in its scope must go through it.
class Coroutine {
 public:
  // A coroutine that starts only when it is awaited needs the context of its caller, as a
  // parameter: `tl_context caller = tl_current_context()`.
  template <typename Name>
  explicit Coroutine(const Name& name, const tl_context& caller = tl_current_context()) {
    state_.create(name, caller);
    state_.start();
  }

  // The category counts for the time that no work of the same transaction explains.
  template <typename Awaitable>
  detail::TrackedAwaiter<Awaitable> operator()(Awaitable&& awaitable,
                                               tl_category category = TL_CATEGORY_QUEUE) {
    return {state_, std::forward<Awaitable>(awaitable), category, detail::kIsTask<Awaitable>};
  }
  // For an awaitable that is no task itself but waits for some that this coroutine started, as a
  // when_all does. The last of them to finish releases the wait.
  template <typename Awaitable>
  detail::TrackedAwaiter<Awaitable> join(Awaitable&& awaitable) {
    return {state_, std::forward<Awaitable>(awaitable), TL_CATEGORY_QUEUE, true};
  }

 private:
  detail::CoroutineState state_;
};

// A base for a promise type of your own. Its coroutines need no wrapper, whenever they start.
//
//   auto initial_suspend() { return track_start("task", std::suspend_always{}); }
//   auto final_suspend() noexcept { return track_end(ResumeCaller{}); }
class TrackedPromise {
 public:
  template <typename Name, typename Awaiter>
  auto track_start(const Name& name, Awaiter awaiter) {
    struct Start {
      bool await_ready() { return inner.await_ready(); }
      auto await_suspend(std::coroutine_handle<> handle) { return inner.await_suspend(handle); }
      void await_resume() { state.start(), inner.await_resume(); }

      detail::CoroutineState& state;
      Awaiter inner;
    };
    state_.create(name, tl_current_context());
    return Start{state_, std::move(awaiter)};
  }

  template <typename Awaiter>
  Awaiter track_end(Awaiter awaiter) noexcept {
    state_.finish();
    return awaiter;
  }

  // A generator's yield_value must return its awaiter through this too, and keep that awaiter as a
  // member.
  template <typename Awaitable>
  detail::TrackedAwaiter<Awaitable> await_transform(Awaitable&& awaitable) {
    return {state_, std::forward<Awaitable>(awaitable), TL_CATEGORY_QUEUE,
            detail::kIsTask<Awaitable>};
  }

 private:
  detail::CoroutineState state_;
};

}  // namespace tickline

#endif

// What coroutines.hpp keeps in a coroutine's frame. Under TICKLINE_DISABLE it is empty.

#ifndef TICKLINE_DETAIL_COROUTINE_STATE_HPP
#define TICKLINE_DETAIL_COROUTINE_STATE_HPP

#include "../transactions.h"

namespace tickline::detail {

// Makes a context current to the end of the scope.
class ContextScope {
 public:
  TL_IMPL_ALWAYS_INLINE explicit ContextScope(const tl_context& context)
      : outer_(tl_set_context(&context)) {}
  ContextScope(const ContextScope&) = delete;
  ContextScope& operator=(const ContextScope&) = delete;
  TL_IMPL_ALWAYS_INLINE ~ContextScope() { tl_set_context(&outer_); }

 private:
  tl_context outer_;
};

#ifdef TICKLINE_DISABLE

#define TL_IMPL_NEVER_INLINE

struct CoroutineState {
  template <typename Name>
  TL_IMPL_ALWAYS_INLINE static void create(const Name& /*name*/, const tl_context& /*caller*/) {}
  TL_IMPL_ALWAYS_INLINE static void start() {}
  TL_IMPL_ALWAYS_INLINE static tl_context suspend(tl_category /*category*/) { return {}; }
  TL_IMPL_ALWAYS_INLINE static void resume(bool /*joins*/) {}
  TL_IMPL_ALWAYS_INLINE static void finish() {}
};

#else

#ifdef TL_IMPL_GNU
#define TL_IMPL_NEVER_INLINE __attribute__((noinline))
#else
#define TL_IMPL_NEVER_INLINE __declspec(noinline)
#endif

class CoroutineState {
 public:
  CoroutineState() = default;
  CoroutineState(const CoroutineState&) = delete;
  CoroutineState& operator=(const CoroutineState&) = delete;
  ~CoroutineState() { finish(); }

  template <typename Name>
  void create(const Name& name, const tl_context& caller) {
    tl_impl_fiber_init(&own_, tl_impl_name_of(name));
    const ContextScope scope(caller);
    creator_ = caller.step;
    own_.context = tl_impl_hand_off(tl_impl_name_of(name), TL_CATEGORY_QUEUE);
  }

  void start() {
    const tl_context hand_off = own_.context;
    tl_fiber_switch(&outer_, &own_);
    step_ = tl_resume(&hand_off);
    phase_ = Phase::kRunning;
  }

  // Returns the context for the work that the awaitable starts.
  tl_context suspend(tl_category category) {
    const tl_context context = tl_current_context();
    wait_ = tl_impl_wait(own_.stack.name, category);
    tl_fiber_switch(&own_, &outer_);
    phase_ = Phase::kSuspended;
    return context;
  }

  void resume(bool joins) {
    if (phase_ != Phase::kSuspended) return;
    phase_ = Phase::kRunning;
    if (!joins && is_new_work(tl_current_context())) tl_impl_signal(wait_.id);
    tl_fiber_switch(&outer_, &own_);
    // A coroutine that finishes signals the step that created it.
    if (joins && wait_.outer.step != step_.id) tl_impl_waited_for(&wait_, wait_.outer.step);
    tl_impl_step_end(&wait_, TL_IMPL_ENDED_BY_LAST_SIGNAL, joins ? step_.id : wait_.id);
  }

  void finish() {
    resume(false);
    if (phase_ != Phase::kRunning) return;
    phase_ = Phase::kOutside;
    tl_impl_signal(creator_);
    tl_step_end(&step_);
    tl_fiber_switch(&own_, &outer_);
    tl_fiber_destroy(&own_);
  }

 private:
  enum class Phase : unsigned char { kOutside, kRunning, kSuspended };

  // Whether a step of this transaction resumes it, other than one that only runs an event loop
  // around it.
  bool is_new_work(const tl_context& resumer) const {
    return resumer.trace_low == own_.context.trace_low && resumer.step != outer_.context.step &&
           resumer.step != wait_.outer.step && resumer.step != creator_;
  }

  tl_fiber own_{};
  tl_fiber outer_{};  // What ran on the thread before it.
  tl_step step_{};
  tl_step wait_{};
  uint64_t creator_ = 0;
  Phase phase_ = Phase::kOutside;
};

#endif

}  // namespace tickline::detail

#endif

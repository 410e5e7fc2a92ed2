// Coroutines that move between threads.

#define TICKLINE_FIBERS
#include <tickline/coroutines.hpp>

#include "pool.hpp"

namespace {

// Starts at once and is never awaited. Its promise knows nothing of transactions.
struct Detached {
  struct promise_type {
    static Detached get_return_object() { return {}; }
    static std::suspend_never initial_suspend() { return {}; }
    static std::suspend_never final_suspend() noexcept { return {}; }
    static void return_void() {}
    static void unhandled_exception() { std::abort(); }
  };
};

struct Untracked {
  static std::suspend_always track_start(const char* /*name*/, std::suspend_always start) {
    return start;
  }
  static auto track_end(auto end) noexcept { return end; }
};

// Starts when it is awaited, and goes on with its caller by symmetric transfer.
template <typename Base>
struct [[nodiscard]] Lazy {
  struct promise_type;
  using Handle = std::coroutine_handle<promise_type>;
  struct ResumeCaller : std::suspend_always {
    static std::coroutine_handle<> await_suspend(Handle done) noexcept {
      return done.promise().caller;
    }
  };
  struct promise_type : Base {
    Lazy get_return_object() { return Lazy(Handle::from_promise(*this)); }
    auto initial_suspend() { return this->track_start("task", std::suspend_always{}); }
    auto final_suspend() noexcept { return this->track_end(ResumeCaller{}); }
    void return_value(int given) { value = given; }
    static void unhandled_exception() { std::abort(); }

    std::coroutine_handle<> caller = std::noop_coroutine();
    int value = 0;
  };
  struct Awaiter : std::suspend_always {
    Handle await_suspend(std::coroutine_handle<> caller) {
      handle.promise().caller = caller;
      return handle;
    }
    int await_resume() { return handle.promise().value; }

    Handle handle;
  };

  explicit Lazy(Handle given) : handle(given) {}
  Lazy(Lazy&& other) noexcept : handle(std::exchange(other.handle, nullptr)) {}
  ~Lazy() {
    if (handle) handle.destroy();
  }
  Awaiter operator co_await() && { return {{}, handle}; }

  Handle handle;
};
using Task = Lazy<tickline::TrackedPromise>;

struct MoveTo : std::suspend_always {
  explicit MoveTo(Pool& given) : pool(given) {}
  void await_suspend(std::coroutine_handle<> handle) const { pool.post(handle); }

  Pool& pool;
};

// As a library with callbacks would do it.
struct Compute : MoveTo {
  using MoveTo::MoveTo;
  void await_suspend(std::coroutine_handle<> handle) const {
    pool.post(tickline::wrap("compute", handle));
  }
};

struct ChangesItsMind : std::suspend_always {
  static bool await_suspend(std::coroutine_handle<> /*handle*/) { return false; }
};

Detached load(Pool& disk, Pool& ui) {
  tickline::Coroutine tracked("load");
  TL_ZONE("whole");
  {
    TL_STEP("fetch");
    TL_ZONE("across");
    co_await tracked(MoveTo(disk), TL_CATEGORY_DISK);
    TL_STEP("parse");
  }
  co_await tracked(std::suspend_never{});
  co_await tracked(ChangesItsMind{});
  co_await tracked(Compute(ui));
  TL_ZONE("draw");
  TL_UI_UPDATE("page");
}

void across_threads() {
  Pool ui("ui");
  Pool disk("disk");
  TL_THREAD("main");
  TL_ZONE("handler");
  TL_ACTION("tap");
  load(disk, ui);
  TL_ZONE("after");
  TL_STEP("after");
}

Task inner_task(Pool& pool) {
  co_await MoveTo(pool);
  TL_STEP_AS("select", TL_CATEGORY_QUERY);
  co_return 7;
}

Task outer_task(Pool& pool) {
  require(co_await inner_task(pool) == 7, "the value comes through");
  TL_UI_UPDATE("rows");
  co_return 0;
}

void promise_base() {
  auto pool = std::make_unique<Pool>("worker");
  const Task task = [&] {
    TL_ACTION("tap");
    return outer_task(*pool);
  }();
  task.handle.resume();
  require(tl_current_context().trace_low == 0, "the task left its context");
  pool.reset();
}

Lazy<Untracked> foreign_task(Pool& pool, tl_context caller = tl_current_context()) {
  tickline::Coroutine tracked("child", caller);
  co_await tracked(MoveTo(pool));
  co_return 7;
}

Detached await_foreign_task(Pool& pool) {
  tickline::Coroutine tracked("parent");
  require(co_await tracked(foreign_task(pool)) == 7, "the value comes through");
}

void foreign_tasks() {
  Pool pool("worker");
  TL_ACTION("tap");
  await_foreign_task(pool);
}

Task never_resumed() {
  TL_ZONE("inside");
  TL_STEP("inside");
  co_await std::suspend_always{};
  co_return 0;
}

void destroyed_while_suspended() {
  auto task = [] {
    TL_ACTION("tap");
    return std::make_unique<Task>(never_resumed());
  }();
  task->handle.resume();
  TL_ZONE("outside");
  task.reset();
  require(tl_current_context().trace_low == 0, "the task left its context");
}

Detached hop(Pool& one, Pool& other, std::promise<void> done) {
  {
    tickline::Coroutine tracked("hop");
    TL_ZONE("outer");
    for (int round = 0; round < 4; ++round) {
      TL_ZONE("inner");
      co_await tracked(MoveTo(round % 2 == 0 ? one : other));
    }
  }
  done.set_value();
}

void many_hops() {
  Pool one("one");
  Pool other("other");
  for (int wave = 0; wave < 20; ++wave) {
    std::deque<std::future<void>> waits;
    for (int index = 0; index < 50; ++index) {
      std::promise<void> done;
      TL_ACTION("tap");
      waits.push_back(done.get_future());
      hop(one, other, std::move(done));
    }
    for (const std::future<void>& each : waits) each.wait();
  }
}

}  // namespace

int main(int argc, char** argv) {
  return run_scenario(argc, argv,
                      {{"across_threads", across_threads},
                       {"promise_base", promise_base},
                       {"foreign_tasks", foreign_tasks},
                       {"destroyed_while_suspended", destroyed_while_suspended},
                       {"many_hops", many_hops}});
}

// The wrappers of transactions.hpp.

#include <atomic>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

#include "pool.hpp"

namespace {

using namespace std::chrono_literals;

void callbacks() {
  Pool pool("worker");
  {
    TL_ACTION("tap");
    tickline::attribute("count", 3U);
    tickline::attribute(std::string("text"), std::string_view("abcdef", 3));
    tickline::attribute("flag", true);
    tickline::attribute("real", 0.25F);
    pool.post(tickline::wrap("decode", [] {
      tl_step_begin("never ended", TL_CATEGORY_RENDER);
      TL_UI_UPDATE("picture");
    }));
    pool.post([] { TL_STEP("not wrapped"); });
  }
  pool.post(tickline::wrap("outside", [] { TL_STEP("outside any transaction"); }));
}

void kinds_of_functions() {
  TL_ACTION("tap");
  auto counter = tickline::wrap("mutable", [n = 0]() mutable { return ++n; });
  const int first = counter();
  require(first == 1 && counter() == 2, "a function keeps its state");
  auto generic = tickline::wrap("generic", [n = 1](auto step) mutable { return n += step; });
  require(generic(2) == 3, "a generic function");
  const auto owner =
      tickline::wrap("move-only", [p = std::make_unique<int>(7)]() -> int& { return *p; });
  const int* const place = &owner();
  require(place == &owner(), "a reference comes through");
  try {
    tickline::wrap("throws", [] { throw std::runtime_error("no"); })();
  } catch (const std::runtime_error&) {
    TL_UI_UPDATE("sorry");
  }
}

void futures() {
  TL_ACTION("tap");
  auto sum = tickline::async(
      "add", [](std::unique_ptr<int> a, int b) { return *a + b; }, std::make_unique<int>(2), 3);
  require(sum.get() == 5, "the value comes through");

  tickline::Promise<std::string> promise("position", TL_CATEGORY_SENSOR);
  const tickline::SharedFuture<std::string> position = promise.get_future().share();
  require(position.wait_for(0s) == std::future_status::timeout, "a poll");
  require(position.wait_for(1ms) == std::future_status::timeout, "a timeout");
  std::thread(tickline::wrap("gps", [p = std::move(promise)]() mutable {
    p.set_value("here");
  })).join();
  require(position.get() == "here", "the value comes through");

  try {
    tickline::async("throws", [] { throw std::runtime_error("no"); }).get();
  } catch (const std::runtime_error&) {
    tl_fail("thrown");
  }
}

void dropped_futures() {
  TL_ACTION("tap");
  tickline::async("dropped", [] {});
  auto future = tickline::async("replaced", [] {});
  tickline::Promise<void> promise("never kept");
  auto moved = std::move(future);
  moved = promise.get_future();
  TL_UI_UPDATE("screen");
}

// Two calls, and a wait for both.
template <typename Condition>
void wait_for_both() {
  std::mutex mutex;
  Condition changed;
  int done = 0;
  const auto finish = [&] {
    const std::lock_guard lock(mutex);
    ++done;
    tickline::notify_one(changed);
  };
  Pool pool("worker");
  TL_ACTION("tap");
  std::unique_lock lock(mutex);
  pool.post(tickline::wrap("first", finish));
  pool.post(tickline::wrap("second", finish));
  tickline::wait("both", changed, lock, [&] { return done == 2; });
  require(!tickline::wait_for("third", changed, lock, 1ms, [&] { return done == 3; }), "a timeout");
  TL_UI_UPDATE("screen");
}

// Each job checks that it runs in the transaction that posted it.
void many_at_once() {
  Pool second("second");
  Pool first("first");
  for (int index = 0; index < 2000; ++index) {
    TL_ACTION("tap");
    tickline::attribute("index", index);
    first.post(tickline::wrap("outer", [&second, index, trace = tl_current_context().trace_low] {
      second.post(tickline::wrap("inner", [index, trace] {
        require(tl_current_context().trace_low == trace, "the context follows");
        tickline::attribute("index", index);
      }));
    }));
  }
}

void changing_attributes() {
  std::atomic<bool> is_done = false;
  tickline::process_attribute("network", "a");
  std::thread writer([&] {
    for (std::size_t round = 0; !is_done; ++round) {
      const std::size_t letter = round % 26;
      tickline::process_attribute("network",
                                  std::string(1 + 9 * letter, static_cast<char>('a' + letter)));
    }
  });
  for (int index = 0; index < 20'000; ++index) {
    TL_ACTION("tap");
  }
  is_done = true;
  writer.join();
}

void long_attributes() {
  const std::string long_text(5000, 'x');
  say(tickline::process_attribute("too long", long_text) ? "taken" : "refused");
  TL_ACTION("tap");
  tickline::attribute("long", long_text);
}

}  // namespace

int main(int argc, char** argv) {
  return run_scenario(argc, argv,
                      {{"callbacks", callbacks},
                       {"kinds_of_functions", kinds_of_functions},
                       {"futures", futures},
                       {"dropped_futures", dropped_futures},
                       {"condition", wait_for_both<std::condition_variable>},
                       {"named_condition", wait_for_both<tickline::ConditionVariable>},
                       {"many_at_once", many_at_once},
                       {"changing_attributes", changing_attributes},
                       {"long_attributes", long_attributes}});
}

// The C++ API, in a program with a library and a plug-in. It is its own HTTP server, without the
// sockets, and prints what it knows of each request.

#include "system.h"

// After windows.h, whose macros must not break them.
#include <tickline/http.h>

#include <cerrno>
#include <cinttypes>
#include <thread>
#include <tickline/deadlines.hpp>
#include <tickline/mutex.hpp>
#include <tickline/tickline.hpp>
#include <tickline/transactions.hpp>

extern "C" void engine_work();

namespace {

struct Lasting {
  explicit Lasting(const char* given) noexcept : name(given) { TL_ZONEF("make %s", name); }
  ~Lasting() { TL_ZONEF("destroy %s", name); }
  const char* name;
};

const Lasting global("global");
tickline::Mutex world("world");
int64_t before_action_ns;
int64_t after_action_ns;

void serve(const tl_request& request, tl_serve& served) {
  TL_THREAD("server");
  tl_serve_begin(&served, "GET /photos", request.traceparent, request.tracestate, 0);
  tl_estimate remaining;
  CHECK(tl_predict_remaining(10000, &remaining) == TL_DEADLINE_OK);
  tl_estimate elapsed;
  const int64_t least_ns = system_ns() - after_action_ns;
  const tl_deadline_status status = tl_time_elapsed(&elapsed);
  const int64_t most_ns = system_ns() - before_action_ns;
  const int64_t slack_ns = elapsed.error_ns + 2000;  // The header has microseconds.
  CHECK(status != TL_DEADLINE_OK ||
        (least_ns - slack_ns <= elapsed.ns && elapsed.ns <= most_ns + slack_ns));
  printf("%s %d %" PRId64 "\n", request.traceparent, status, remaining.ns);
  tl_serve_end(&served, 200, 10000);
}

void fetch() {
  tl_request request;
  tl_request_begin(&request, "fetch");
  tl_request_sending(&request, "photos");
  tl_serve served;
  std::thread([&] { serve(request, served); }).join();
  tl_reply reply{};
  reply.status = 200;
  reply.clock_header = served.clock_header;
  tl_request_end(&request, &reply);
}

void rank() {
  TL_THREAD("ranker");
  const std::lock_guard<tickline::Mutex> hold(world);
  engine_work();
}

}  // namespace

int main() {
  TL_THREAD("main");
  CHECK(tl_has_model());
  CHECK(tl_load_model("no such model") == TL_DEADLINE_UNREADABLE && errno == ENOENT);
  tickline::process_attribute("device", "old");
  tickline::process_attribute("network", "wifi");
  before_action_ns = system_ns();
  TL_ACTION("search");
  after_action_ns = system_ns();
  try {
    TL_ZONE("outer");
    engine_work();
    for (int round = 0; round < 3; ++round) use_plugin("./first.plugin");
    CHECK(!is_loaded("./first.plugin"));
    throw 1;
  } catch (int) {
    TL_ZONE("caught");
  }
  std::thread(tickline::wrap("rank", rank)).join();
  fetch();
  fetch();
  TL_UI_UPDATE("results");
  return 0;
}

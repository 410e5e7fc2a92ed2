// Most of the C API. It prints what its ticks are, and the bounds that the system's clock sets on
// each zone "timed".

#include "system.h"

// After windows.h, whose macros must not break them.
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <tickline/tickline.h>
#include <wchar.h>

enum { kFrames = 50, kWorkers = 4, kJobs = 20000 };

TL_GROUP(PHYSICS, "Physics");
TL_GROUP_VERBOSE(DETAIL, "Detail");

static void work(void) {
  TL_THREAD("worker");
  for (int job = 0; job < kJobs; ++job) {
    TL_ZONE("job");
    TL_ZONE("part");
  }
}

static void draw_frames(void) {
  TL_FRAME("render");
  for (int frame = 0; frame < kFrames; ++frame) {
    TL_ENTER("frame");
    for (int mesh = 0; mesh < 3; ++mesh) {
      TL_ZONEF("draw %d", mesh);
      TL_ZONE_IN(PHYSICS, "collide");
      TL_ZONE_IN(DETAIL, "switched off");
    }
    TL_PLOT("entities", frame);
    TL_LEAVE();
    TL_FRAME("render");
  }
}

static void print_source_of_ticks(void) {
  const int64_t before_ns = tl_now_ns();
  const int64_t ticks = (int64_t)tl_now_ticks();
  puts(before_ns <= ticks && ticks <= tl_now_ns() ? "clock" : "counter");
}

static void time_zones(void) {
  for (int64_t wanted_ns = 1000000; wanted_ns <= 128000000; wanted_ns *= 2) {
    const int64_t before_ns = system_ns();
    TL_ENTER("timed");
    const int64_t start_ns = system_ns();
    int64_t end_ns = start_ns;
    while (end_ns - start_ns < wanted_ns) end_ns = system_ns();
    TL_LEAVE();
    printf("%" PRId64 " %" PRId64 "\n", end_ns - start_ns, system_ns() - before_ns);
  }
  const int64_t before_ns = system_ns();
  const int64_t now_ns = tl_now_ns();
  CHECK(before_ns - 1 <= now_ns && now_ns <= system_ns() + 1);
}

// These types have other sizes on Windows.
static void format_messages(void) {
  TL_MESSAGE("%lu %lx %ld %zu %lld", 4000000000UL, 0xfedcba98UL, -5L, (size_t)1 << 40, LLONG_MIN);
  TL_MESSAGE("%ls|%.2ls|%s|%lc", L"wide \u00e9\U0001F600!", L"abc", "narrow \u00e9", (wint_t)0x3b1);
  TL_MESSAGE("%.2f %.1Lf %d", 1.5, 2.5L, 7);
}

static void keep_error_numbers(void) {
#ifdef _WIN32
  SetLastError(4321);
#endif
  errno = EDOM;
  TL_ENTER("first of a thread");
  tl_attach_stack();
  TL_LEAVE();
  CHECK(errno == EDOM);
#ifdef _WIN32
  CHECK(GetLastError() == 4321);
#endif
}

static void at_exit(void) {
  TL_ZONE("at exit");
}

int main(void) {
  TL_THREAD("main \u00e9");
  atexit(at_exit);
  Thread workers[kWorkers];
  for (int index = 0; index < kWorkers; ++index) workers[index] = start_thread(work);
  draw_frames();
  for (int index = 0; index < kWorkers; ++index) join_thread(workers[index]);
  print_source_of_ticks();
  time_zones();
  format_messages();
  join_thread(start_thread(keep_error_numbers));
  return 0;
}

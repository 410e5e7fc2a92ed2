// Two instances of a 4 ms loop, whose times are its own and so the same in every run. The first
// allocates in cycle 0, runs long in cycle 300 and is called late in cycle 700.

#include <tickline/tickline.h>

static const int64_t kMs = 1000000;
static char voices[2][4096];

static void wake(const void* instance, int64_t time_ns) {
  TL_CYCLE_AT("mixer", instance, 4 * kMs, time_ns);
}

int main(void) {
  TL_THREAD("audio");
  wake(voices[0], tl_now_ns());
  TL_ALLOC("voices", voices[0], sizeof voices[0]);
  const int64_t first_end_ns = tl_now_ns() + kMs;
  TL_CYCLE_END_AT("mixer", voices[0], first_end_ns);
  TL_CYCLE_LATENCY("mixer", voices[0], 20 * kMs);

  int64_t end_ns = first_end_ns;
  for (int cycle = 1; cycle < 1000; ++cycle) {
    const int64_t wake_ns = end_ns + (cycle == 700 ? 11 : 3) * kMs;
    end_ns = wake_ns + (cycle == 300 ? 7 : 1) * kMs;
    wake(voices[0], wake_ns);
    TL_CYCLE_END_AT("mixer", voices[0], end_ns);
  }
  for (int cycle = 0; cycle < 50; ++cycle) wake(voices[1], end_ns + 4 * kMs * cycle);
  return 0;
}

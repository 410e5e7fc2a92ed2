#include <tickline/remote.h>
#include <tickline/tickline.h>

static int64_t now_ns = 1000000000;

int64_t tl_own_clock_ns(void) {
  return __atomic_load_n(&now_ns, __ATOMIC_RELAXED);
}

int main(void) {
  TL_ZONE("by my clock");
  __atomic_fetch_add(&now_ns, 123456789, __ATOMIC_RELAXED);
  return 0;
}

#include "runtime/http/link.h"

#include "runtime/module/process_wide.h"
#include "runtime/platform/platform.h"
#include "tickline/http.h"

typedef struct Link {
  uint32_t radio_is_idle;
  uint32_t requests_in_flight;
  int64_t woke_ns;
  int64_t quiet_since_ns;
} Link;

static Link* the_link(void) {
  static Link mine;
  return tl_rt_process_wide(kTlSlotLink, &mine);
}

void tl_radio(tl_radio_state state) {
  if (state != TL_RADIO_IDLE && tl_rt_link_is_idle()) {
    __atomic_store_n(&the_link()->woke_ns, tl_rt_monotonic_ns(), __ATOMIC_RELAXED);
  }
  __atomic_store_n(&the_link()->radio_is_idle, state == TL_RADIO_IDLE, __ATOMIC_RELEASE);
}

bool tl_rt_link_is_idle(void) {
  return __atomic_load_n(&the_link()->radio_is_idle, __ATOMIC_ACQUIRE) != 0;
}

bool tl_rt_link_allows_probe(void) {
  return !tl_rt_link_is_idle() &&
         __atomic_load_n(&the_link()->requests_in_flight, __ATOMIC_RELAXED) == 0;
}

int64_t tl_rt_link_quiet_since_ns(void) {
  return __atomic_load_n(&the_link()->quiet_since_ns, __ATOMIC_RELAXED);
}

int64_t tl_rt_link_woke_ns(void) {
  return __atomic_load_n(&the_link()->woke_ns, __ATOMIC_RELAXED);
}

void tl_rt_link_begin_request(void) {
  __atomic_fetch_add(&the_link()->requests_in_flight, 1, __ATOMIC_RELAXED);
}

void tl_rt_link_end_request(int64_t now_ns) {
  __atomic_store_n(&the_link()->quiet_since_ns, now_ns, __ATOMIC_RELAXED);
  __atomic_fetch_sub(&the_link()->requests_in_flight, 1, __ATOMIC_RELAXED);
}

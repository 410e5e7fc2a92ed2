#include "runtime/module.h"
#include "runtime/module_board.h"
#include "runtime/platform.h"

// The search for the board must run while the loader holds its lock.
__attribute__((constructor(101))) static void find_board_at_load(void) {
  tl_rt_board();
}

const TlOwner* tl_rt_find_owner(void) {
  return __atomic_load_n(&tl_rt_board()->owner, __ATOMIC_ACQUIRE);
}

void tl_rt_publish_owner(const TlOwner* owner) {
  tl_rt_pin_module();
  __atomic_store_n(&tl_rt_board()->owner, owner, __ATOMIC_RELEASE);
}

void* tl_rt_process_wide(TlProcessWideSlot slot, void* mine) {
  void** const object = &tl_rt_board()->objects[slot];
  void* known = __atomic_load_n(object, __ATOMIC_ACQUIRE);
  if (known != NULL || mine == NULL) return known;
  if (!__atomic_compare_exchange_n(object, &known, mine, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
    return known;
  const TlCallerState caller = tl_rt_shield_caller();
  tl_rt_pin_module();
  tl_rt_restore_caller(caller);
  return mine;
}

// The entry points of start.h.

#include <stddef.h>

#include "runtime/module/module.h"
#include "runtime/module/process_wide.h"
#include "runtime/process.h"
#include "runtime/remote/api_remote.h"

// The copy that offers this first is the one that becomes the owner. Fields are only appended.
typedef struct Starter {
  uint32_t size_bytes;
  // Without options it allows attaching.
  tl_start_result (*start)(const tl_start_options* options);
} Starter;

static void ask_for_names(const TlSleeper* sleeper, void* owner) {
  sleeper->offer_names(owner);
}

static void wake(const TlSleeper* sleeper, void* waking) {
  sleeper->wake(waking);
}

static tl_start_result start_alone(const tl_start_options* options) {
  const TlOwner* owner = tl_rt_find_owner();
  if (owner != NULL) {
    const bool may_allow = options == NULL && owner->size_bytes > offsetof(TlOwner, allow_attach);
    return may_allow ? owner->allow_attach() : TL_START_BUSY;
  }
  const tl_start_result result = tl_rt_start_process_late(options);
  if (result != TL_START_OK) return result;
  owner = tl_rt_owner_table();
  tl_rt_visit_sleepers(ask_for_names, (void*)owner);
  // A module that is loaded from here on finds the owner by itself.
  tl_rt_publish_owner(owner);
  tl_rt_visit_sleepers(wake, &(TlWaking){.caller = {owner, tl_rt_prepare_lasting()}});
  return TL_START_OK;
}

// It never waits for another call, whose thread may need the loader's lock that this one holds.
static tl_start_result start_here(const tl_start_options* options) {
  static bool is_starting;
  if (__atomic_exchange_n(&is_starting, true, __ATOMIC_ACQUIRE)) return TL_START_BUSY;
  const tl_start_result result = start_alone(options);
  __atomic_store_n(&is_starting, false, __ATOMIC_RELEASE);
  return result;
}

static tl_start_result start(const tl_start_options* options) {
  static Starter mine = {sizeof mine, start_here};
  const TlCallerState caller = tl_rt_shield_caller();
  // In an early constructor, this gives the environment its turn first.
  const bool is_recorded = tl_rt_caller().cursor != NULL && options != NULL;
  const tl_start_result result =
      is_recorded ? TL_START_BUSY
                  : ((const Starter*)tl_rt_process_wide(kTlSlotStarter, &mine))->start(options);
  if (result == TL_START_OK) tl_rt_offer_noted_spool_callback();
  tl_rt_restore_caller(caller);
  return result;
}

tl_start_result tl_start_recording(const tl_start_options* options) {
  // Its size is 0, which is refused with the other bad options.
  static const tl_start_options kNone;
  return start(options != NULL ? options : &kNone);
}

tl_start_result tl_allow_attach(void) {
  return start(NULL);
}

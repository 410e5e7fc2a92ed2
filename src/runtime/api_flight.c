// The entry points of flight.h.

#include <stddef.h>

#include "runtime/api.h"
#include "tickline/flight.h"

// It has no cursor if nothing is recorded, or the owner is from before these functions.
static TlCaller enter(void) {
  const TlCaller caller = tl_rt_enter_api();
  return caller.cursor != NULL && caller.owner->size_bytes > offsetof(TlOwner, hold_triggers)
             ? caller
             : (TlCaller){NULL, NULL};
}

void tl_trigger(const char* reason) {
  const TlCaller caller = enter();
  if (caller.cursor != NULL) caller.owner->trigger(caller.cursor, reason);
}

void tl_hold_triggers(void) {
  const TlCaller caller = enter();
  if (caller.cursor != NULL) caller.owner->hold_triggers(caller.cursor, true);
}

void tl_release_triggers(void) {
  const TlCaller caller = enter();
  if (caller.cursor != NULL) caller.owner->hold_triggers(caller.cursor, false);
}

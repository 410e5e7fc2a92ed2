// The entry points of flight.h.

#include <stddef.h>

#include "runtime/api/api.h"
#include "runtime/late/lasting.h"
#include "tickline/flight.h"

// It has no cursor if nothing is recorded, or the owner is from before these functions.
static TlCaller checked(TlCaller caller) {
  return caller.cursor != NULL && caller.owner->size_bytes > offsetof(TlOwner, hold_triggers)
             ? caller
             : (TlCaller){NULL, NULL};
}

void tl_trigger(const char* reason) {
  const TlCaller caller = checked(tl_rt_enter_api());
  if (caller.cursor != NULL) caller.owner->trigger(caller.cursor, reason);
}

// A hold may begin before the recording does.
static void hold(bool holds) {
  if (tl_rt_note_trigger_hold(holds)) return;
  const TlCaller caller = checked(tl_rt_lasting_caller());
  if (caller.cursor != NULL) caller.owner->hold_triggers(caller.cursor, holds);
}

void tl_hold_triggers(void) {
  hold(true);
}

void tl_release_triggers(void) {
  hold(false);
}

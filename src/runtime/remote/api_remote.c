// The entry points of remote.h.

#include <stddef.h>

#include "runtime/api.h"
#include "tickline/remote.h"

// Null if nothing is recorded, or the owner is from before these functions.
static const TlOwner* find_owner(void) {
  const TlCaller caller = tl_rt_enter_api();
  return caller.cursor != NULL && caller.owner->size_bytes > offsetof(TlOwner, on_spool_file)
             ? caller.owner
             : NULL;
}

void tl_spool_on_file(tl_spool_callback callback, void* user) {
  const TlOwner* owner = find_owner();
  if (owner != NULL) owner->on_spool_file(callback, user);
}

int tl_flush(void) {
  const TlOwner* owner = find_owner();
  return owner != NULL && owner->flush(false);
}

int tl_spool_finish_file(void) {
  const TlOwner* owner = find_owner();
  return owner != NULL && owner->flush(true);
}

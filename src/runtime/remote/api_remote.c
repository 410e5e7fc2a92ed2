// The entry points of remote.h.

#include <stddef.h>

#include "runtime/api/api.h"
#include "runtime/platform/platform.h"
#include "runtime/remote/api_remote.h"
#include "tickline/remote.h"

// Null if nothing is recorded, or the owner is from before these functions.
static const TlOwner* find_owner(void) {
  const TlCaller caller = tl_rt_enter_api();
  return caller.cursor != NULL && caller.owner->size_bytes > offsetof(TlOwner, on_spool_file)
             ? caller.owner
             : NULL;
}

static struct Noted {
  TlMutex mutex;
  tl_spool_callback callback;
  void* user;
} noted;

void tl_spool_on_file(tl_spool_callback callback, void* user) {
  tl_rt_lock(&noted.mutex);
  const TlOwner* owner = find_owner();
  noted.callback = owner == NULL ? callback : NULL;
  noted.user = user;
  tl_rt_unlock(&noted.mutex);
  if (owner != NULL) owner->on_spool_file(callback, user);
}

void tl_rt_offer_noted_spool_callback(void) {
  tl_rt_lock(&noted.mutex);
  const tl_spool_callback callback = noted.callback;
  void* const user = noted.user;
  tl_rt_unlock(&noted.mutex);
  if (callback != NULL) tl_spool_on_file(callback, user);
}

int tl_flush(void) {
  const TlOwner* owner = find_owner();
  return owner != NULL && owner->flush(false);
}

int tl_spool_finish_file(void) {
  const TlOwner* owner = find_owner();
  return owner != NULL && owner->flush(true);
}

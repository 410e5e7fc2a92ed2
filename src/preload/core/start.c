#include "preload/core/start.h"

#include <errno.h>
#include <stdlib.h>

#include "context/auto_settings.h"
#include "preload/core/modules.h"
#include "preload/core/wrap.h"
#include "preload/threads/hand_offs.h"
#include "preload/threads/names.h"

Options options;

__attribute__((constructor)) static void start(void) {
  const int saved_errno = errno;
  find_all_originals();
  const char* settings = secure_getenv(TL_AUTO_VARIABLE);
  if (settings != NULL && *settings != '\0') {
    const char* depth = tl_auto_setting(settings, "depth");
    options.function_depth = depth != NULL ? (uint32_t)strtoul(depth, NULL, 10) : 0;
    options.stores_query = tl_auto_setting(settings, "query") != NULL;
    options.stores_headers = tl_auto_setting(settings, "headers") != NULL;
    options.stores_body = tl_auto_setting(settings, "body") != NULL;
    start_modules();
    start_hand_offs();
    start_thread_names();
    __atomic_store_n(&options.is_on, true, __ATOMIC_RELEASE);
  }
  errno = saved_errno;
}

bool thread_is_recorded(void) {
  if (!tl_is_recording() || (tl_impl_load_cursor()->state & TL_IMPL_THREAD_IS_OURS) != 0)
    return false;
  refresh_thread_name();
  return true;
}

// Recording on other machines: spool files, and a platform's own clock. See docs/remote.md.

#ifndef TICKLINE_REMOTE_H
#define TICKLINE_REMOTE_H

#include <stdint.h>

#include "detail/compiler.h"

// The file is whole and will not change. Remove it or move it away once it is uploaded.
typedef void (*tl_spool_callback)(const char* path, void* user);

// Under TICKLINE_SPOOL, calls back for each file that is finished, and first for those that earlier
// runs left. The calls come one at a time on a thread of their own, and may take long. It replaces
// the last callback and waits for a call that is under way; null stops the calls.
TL_IMPL_API void tl_spool_on_file(tl_spool_callback callback, void* user);
// Sends or writes the events so far, and returns 1 once the recorder or the file has them. It gives
// up after a second without progress, or two in all. exit() does this too.
TL_IMPL_API int tl_flush(void);
// The same, but it also finishes the spool file, and waits for the callback to have had it.
TL_IMPL_API int tl_spool_finish_file(void);

#ifdef TICKLINE_DISABLE
TL_IMPL_API void tl_spool_on_file(tl_spool_callback callback, void* user) {
  (void)callback, (void)user;
}
TL_IMPL_API int tl_flush(void) {
  return 0;
}
TL_IMPL_API int tl_spool_finish_file(void) {
  return 0;
}
#endif

#if defined(_WIN32)
#define TL_IMPL_HOOK TL_IMPL_EXTERN __declspec(dllexport)
#elif defined(TL_IMPL_GNU)
#define TL_IMPL_HOOK TL_IMPL_EXTERN __attribute__((visibility("default")))
#else
#define TL_IMPL_HOOK TL_IMPL_EXTERN
#endif

// The program may define these two. Any thread calls them, also before main() and in signal
// handlers, and they must record nothing. They are ignored under a recorder on the same machine.

// Replaces the monotonic clock.
TL_IMPL_HOOK int64_t tl_own_clock_ns(void);
// Processes of one machine that return the same number share their clock. A new number says that
// the clock has stood still or jumped, as in a suspend. By default each process has its own.
TL_IMPL_HOOK uint64_t tl_own_clock_identity(void);

#endif

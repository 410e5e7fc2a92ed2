// Recording on other machines: spool files, and a platform's own clock. See docs/remote.md.

#ifndef TICKLINE_REMOTE_H
#define TICKLINE_REMOTE_H

#include <stdint.h>

#include "detail/compiler.h"

#if defined(TL_IMPL_GNU) && !defined(_WIN32)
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

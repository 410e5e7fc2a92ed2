// Takes the branches that the headers have for MSVC. run.py compiles it as C and as C++, with Clang
// and Microsoft's extensions. The system's headers come first, since they need the real compiler.

#include <intrin.h>
#include <string.h>

#include "system.h"

#ifdef __cplusplus
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <coroutine>
#include <functional>
#include <future>
#include <mutex>
#include <shared_mutex>
#include <string>
#endif

#undef _ReadWriteBarrier  // MinGW's is a statement, and MSVC's an expression.
#define _ReadWriteBarrier() __atomic_signal_fence(__ATOMIC_SEQ_CST)
#undef __GNUC__
#undef __clang__
#define __attribute__(attributes) msvc_has_no_attributes

#include "all_headers.h"

#if defined(TL_IMPL_GNU) || !defined(TL_IMPL_HAS_COUNTER)
#error These are not the branches for MSVC on x64.
#endif

TL_GROUP(PHYSICS, "Physics");

int main(void) {
  TL_THREAD("main");
  for (int round = 0; round < 1000; ++round) {
#ifdef __cplusplus
    TL_ZONE("outer");
    TL_ZONE_IN(PHYSICS, "inner");
#else
    TL_ENTER("outer");
    TL_ENTER_IN(zone, PHYSICS, "inner");
    TL_LEAVE_ZONE(zone);
    TL_LEAVE();
#endif
    TL_PLOT("round", round);
  }
  return 0;
}

// The functions of Tracy's API that are no macros.

#ifndef TICKLINE_COMPAT_TRACY_SYSTEM_HPP
#define TICKLINE_COMPAT_TRACY_SYSTEM_HPP

#include "../tracy/detail/switches.h"

namespace tracy {

TL_IMPL_INLINE void SetThreadName(const char* name) {
  (void)name;
  TL_IMPL_TRACY_DO(TL_THREAD(name));
}

TL_IMPL_INLINE void SetThreadNameWithHint(const char* name, int32_t /*group_hint*/) {
  SetThreadName(name);
}

// Tickline has nothing to start or to stop.
TL_IMPL_INLINE void StartupProfiler() {}
TL_IMPL_INLINE void ShutdownProfiler() {}

// Only the recorder takes samples.
TL_IMPL_INLINE bool BeginSamplingProfiling() {
  return false;
}
TL_IMPL_INLINE void EndSamplingProfiling() {}

}  // namespace tracy

#endif

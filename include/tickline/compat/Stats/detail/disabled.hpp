// Stats.h, switched off. Arguments are not compiled, since they may exist only under `#if STATS`.

#ifndef TICKLINE_COMPAT_STATS_DISABLED_HPP
#define TICKLINE_COMPAT_STATS_DISABLED_HPP

#include "stat_id.hpp"

class FScopeCycleCounter {
 public:
  TL_IMPL_ALWAYS_INLINE explicit FScopeCycleCounter(TStatId /*stat*/, bool /*always*/ = false) {}
  FScopeCycleCounter(const FScopeCycleCounter&) = delete;
  FScopeCycleCounter& operator=(const FScopeCycleCounter&) = delete;
};

#define TL_IMPL_UNREAL_GROUP(name, id, category, mode) static_assert(true);
#define TL_IMPL_UNREAL_STAT(name, id, group, kind, function) static_assert(true);
#define TL_IMPL_UNREAL_SCOPE(id, condition) static_assert(true);
#define TL_IMPL_UNREAL_ID(id) \
  TStatId {}
#define TL_IMPL_UNREAL_CHANGE(change, id, type, value) \
  {}

#endif

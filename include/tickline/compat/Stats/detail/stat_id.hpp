// A stat as a value.

#ifndef TICKLINE_COMPAT_STATS_STAT_ID_HPP
#define TICKLINE_COMPAT_STATS_STAT_ID_HPP

struct TStatId {
  bool IsValidStat() const { return tl_impl_target != nullptr; }
  bool IsNone() const { return !IsValidStat(); }

  // A tl_impl_stat. That type is hidden, which GCC would demand of every class with a TStatId.
  void* tl_impl_target = nullptr;
};

#endif

// Stat macros in the style of Unreal Engine, recorded by Tickline, for C++17 and later. With STATS
// defined as 0, or with TICKLINE_DISABLE, they leave nothing. docs/moving.md says what each
// becomes.

#ifndef TICKLINE_COMPAT_STATS_H
#define TICKLINE_COMPAT_STATS_H

#include "../../tickline.h"

#ifndef STATS
#ifdef TICKLINE_DISABLE
#define STATS 0
#else
#define STATS 1
#endif
#endif

#ifndef TEXT
#define TEXT(text) text
#endif

#if STATS
#define STAT(...) __VA_ARGS__
#else
#define STAT(...)
#endif

#if STATS && !defined(TICKLINE_DISABLE)
#include "detail/enabled.hpp"
#else
#include "detail/disabled.hpp"
#endif

// Declarations and scopes end in a semicolon, because programs use them with and without one.
#define DECLARE_STATS_GROUP(name, id, category) \
  TL_IMPL_UNREAL_GROUP(name, id, category, TL_MODE_NORMAL)
#define DECLARE_STATS_GROUP_SORTBYNAME DECLARE_STATS_GROUP
#define DECLARE_STATS_GROUP_VERBOSE(name, id, category) \
  TL_IMPL_UNREAL_GROUP(name, id, category, TL_MODE_VERBOSE)
#define DECLARE_STATS_GROUP_MAYBE_COMPILED_OUT(name, id, category, is_compiled) \
  TL_IMPL_UNREAL_GROUP(name, id, category, (is_compiled) ? TL_MODE_VERBOSE : TL_MODE_COMPILED_OUT)

#define DECLARE_CYCLE_STAT(name, id, group) TL_IMPL_UNREAL_STAT(name, id, group, TL_KIND_TIME, "")
#define DECLARE_DWORD_COUNTER_STAT(name, id, group) \
  TL_IMPL_UNREAL_STAT(name, id, group, TL_KIND_COUNTER, "")
#define DECLARE_DWORD_ACCUMULATOR_STAT(name, id, group) \
  TL_IMPL_UNREAL_STAT(name, id, group, TL_KIND_ACCUMULATOR, "")
#define DECLARE_FLOAT_COUNTER_STAT DECLARE_DWORD_COUNTER_STAT
#define DECLARE_FLOAT_ACCUMULATOR_STAT DECLARE_DWORD_ACCUMULATOR_STAT
#define DECLARE_MEMORY_STAT(name, id, group) \
  TL_IMPL_UNREAL_STAT(name, id, group, TL_KIND_MEMORY, "")
#define DECLARE_MEMORY_STAT_POOL(name, id, group, pool) DECLARE_MEMORY_STAT(name, id, group)

// Each file has its own copy of a stat, and the runtime joins them. So nothing is exported, and
// nothing is left to define.
#define DECLARE_CYCLE_STAT_EXTERN(name, id, group, api) DECLARE_CYCLE_STAT(name, id, group)
#define DECLARE_DWORD_COUNTER_STAT_EXTERN(name, id, group, api) \
  DECLARE_DWORD_COUNTER_STAT(name, id, group)
#define DECLARE_DWORD_ACCUMULATOR_STAT_EXTERN(name, id, group, api) \
  DECLARE_DWORD_ACCUMULATOR_STAT(name, id, group)
#define DECLARE_FLOAT_COUNTER_STAT_EXTERN DECLARE_DWORD_COUNTER_STAT_EXTERN
#define DECLARE_FLOAT_ACCUMULATOR_STAT_EXTERN DECLARE_DWORD_ACCUMULATOR_STAT_EXTERN
#define DECLARE_MEMORY_STAT_EXTERN(name, id, group, api) DECLARE_MEMORY_STAT(name, id, group)
#define DECLARE_MEMORY_STAT_POOL_EXTERN(name, id, group, pool, api) \
  DECLARE_MEMORY_STAT(name, id, group)
#define DEFINE_STAT(id) static_assert(true);

#define SCOPE_CYCLE_COUNTER(id) TL_IMPL_UNREAL_SCOPE(id, true)
#define CONDITIONAL_SCOPE_CYCLE_COUNTER(id, condition) TL_IMPL_UNREAL_SCOPE(id, condition)
#define DECLARE_SCOPE_CYCLE_COUNTER(name, id, group)           \
  TL_IMPL_UNREAL_STAT(name, id, group, TL_KIND_TIME, __func__) \
  SCOPE_CYCLE_COUNTER(id)
#define QUICK_SCOPE_CYCLE_COUNTER(id) DECLARE_SCOPE_CYCLE_COUNTER(#id, id, STATGROUP_Quick)

// For FScopeCycleCounter, which takes a stat that is chosen at run time.
#define GET_STATID(id) TL_IMPL_UNREAL_ID(id)
#define RETURN_QUICK_DECLARE_CYCLE_STAT(id, group)            \
  TL_IMPL_UNREAL_STAT(#id, id, group, TL_KIND_TIME, __func__) \
  return GET_STATID(id);

#define INC_DWORD_STAT(id) INC_DWORD_STAT_BY(id, 1)
#define DEC_DWORD_STAT(id) DEC_DWORD_STAT_BY(id, 1)
#define INC_DWORD_STAT_BY(id, amount) TL_IMPL_UNREAL_CHANGE(TL_STAT_ADD, id, int64_t, amount)
#define DEC_DWORD_STAT_BY(id, amount) TL_IMPL_UNREAL_CHANGE(TL_STAT_SUB, id, int64_t, amount)
#define SET_DWORD_STAT(id, value) TL_IMPL_UNREAL_CHANGE(TL_STAT_SET, id, int64_t, value)
#define INC_FLOAT_STAT_BY(id, amount) TL_IMPL_UNREAL_CHANGE(TL_STAT_ADD, id, double, amount)
#define DEC_FLOAT_STAT_BY(id, amount) TL_IMPL_UNREAL_CHANGE(TL_STAT_SUB, id, double, amount)
#define SET_FLOAT_STAT(id, value) TL_IMPL_UNREAL_CHANGE(TL_STAT_SET, id, double, value)
#define INC_MEMORY_STAT_BY INC_DWORD_STAT_BY
#define DEC_MEMORY_STAT_BY DEC_DWORD_STAT_BY
#define SET_MEMORY_STAT SET_DWORD_STAT

#endif

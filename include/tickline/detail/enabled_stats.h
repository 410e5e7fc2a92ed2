// What the macros of stats.h expand to.

#ifndef TICKLINE_DETAIL_ENABLED_STATS_H
#define TICKLINE_DETAIL_ENABLED_STATS_H

#include "enabled.h"

typedef struct TL_IMPL_HIDDEN_TYPE tl_impl_stat {
  tl_impl_site site;  // Its id is that of the stat's zones.
  uint32_t id;
  uint32_t kind;
  const char* name;  // Of a declared stat.
  struct tl_impl_stat* pool;
} tl_impl_stat;

// An accumulation zone that is running.
typedef struct tl_impl_sum {
  uint32_t stat;  // 0 if there is nothing to end.
  uint64_t start_ticks;
} tl_impl_sum;

TL_IMPL_API const uint32_t tl_impl_unregistered;
TL_IMPL_API tl_impl_group tl_impl_group_TL_NO_GROUP;
TL_IMPL_API tl_impl_group tl_impl_group_TL_QUICK_GROUP;
enum { tl_impl_compiles_TL_NO_GROUP = 1, tl_impl_compiles_TL_QUICK_GROUP = 1 };

// Returns whether the group is on.
TL_IMPL_API int tl_impl_register(tl_impl_group* group);
TL_IMPL_API uint32_t tl_impl_begin_filtered(tl_impl_site* site, uint32_t naming, tl_impl_name name,
                                            int64_t min_ns);
TL_IMPL_API void tl_impl_change(tl_impl_stat* stat, uint32_t naming, tl_impl_name name,
                                tl_stat_change change, tl_impl_number value);
TL_IMPL_API void tl_impl_begin_sum(tl_impl_sum* sum, tl_impl_stat* stat, uint32_t naming,
                                   tl_impl_name name);
TL_IMPL_API void tl_impl_finish_sum(const tl_impl_sum* sum);

TL_IMPL_INLINE int tl_impl_is_on(const tl_impl_group* group) {
  return (TL_IMPL_READ_THROUGH(group->state) & 1u) != 0;
}

// A kept value would be wrong for ever if it missed a change.
TL_IMPL_INLINE int tl_impl_counts(const tl_impl_group* group, uint32_t kind) {
  return kind == TL_KIND_ACCUMULATOR || kind == TL_KIND_MEMORY || tl_impl_is_on(group);
}

TL_IMPL_INLINE uint32_t tl_impl_begin_as(tl_impl_site* site, uint32_t naming, tl_impl_name name,
                                         int64_t min_ns) {
  if (min_ns <= 0) return tl_impl_begin(site, naming, name);
  const uint32_t hooked = tl_impl_hook_begin(name);
  return hooked | tl_impl_begin_filtered(site, naming, name, min_ns);
}

TL_IMPL_INLINE void tl_impl_end_sum(const tl_impl_sum* sum) {
  if (sum->stat != 0) tl_impl_finish_sum(sum);
}

#ifdef __cplusplus
extern "C++" {
struct tl_impl_sum_scope : tl_impl_sum {
  tl_impl_sum_scope() : tl_impl_sum{0, 0} {}
  tl_impl_sum_scope(const tl_impl_sum_scope&) = delete;
  tl_impl_sum_scope& operator=(const tl_impl_sum_scope&) = delete;
  TL_IMPL_ALWAYS_INLINE ~tl_impl_sum_scope() { tl_impl_end_sum(this); }
};
}
#define TL_IMPL_DECLARE_SUM(sum) tl_impl_sum_scope sum
#define TL_IMPL_IN_ANY_FILE inline
#define TL_IMPL_AT_LOAD(name, action) TL_IMPL_UNUSED static const int name = (action);
#else
#define TL_IMPL_DECLARE_SUM(sum) tl_impl_sum sum TL_IMPL_CLEANUP(tl_impl_end_sum) = {0, 0}
#define TL_IMPL_IN_ANY_FILE TL_IMPL_UNUSED static
#ifdef TL_IMPL_GNU
#define TL_IMPL_AT_LOAD(name, action)                   \
  __attribute__((constructor)) static void name(void) { \
    (void)(action);                                     \
  }
#else
#define TL_IMPL_AT_LOAD(name, action)  // The group is registered at its first use.
#endif
#endif

#define TL_IMPL_GROUP(id, name, category, sort_order, mode)                                   \
  TL_IMPL_IN_ANY_FILE tl_impl_group tl_impl_group_##id = {                                    \
      &tl_impl_unregistered, 0, mode, sort_order, #id, name, category};                       \
  TL_IMPL_AT_LOAD(tl_impl_register_##id,                                                      \
                  (mode) == TL_MODE_COMPILED_OUT ? 0 : tl_impl_register(&tl_impl_group_##id)) \
  enum { tl_impl_compiles_##id = (mode) == TL_MODE_COMPILED_OUT ? 0 : 1 }

#define TL_IMPL_STAT(id, group, name, kind, pool)                                   \
  TL_IMPL_IN_ANY_FILE tl_impl_stat tl_impl_stat_##id = {                            \
      {0, __LINE__, __FILE__, "", &tl_impl_group_##group, 0}, 0, kind, name, pool}; \
  enum { tl_impl_compiles_stat_##id = tl_impl_compiles_##group }

#define TL_IMPL_IS_ON(group) \
  (tl_impl_compiles_##group != 0 && tl_impl_is_on(&tl_impl_group_##group))
#define TL_IMPL_GROUP_RECORDS(group) \
  (TL_IMPL_IS_ON(group) && tl_is_recording() && tl_impl_register(&tl_impl_group_##group))

#define TL_IMPL_WHEN(condition, ...) \
  do {                               \
    if (condition) __VA_ARGS__;      \
  } while (0)
#define TL_IMPL_BEGIN_IN(level, group, traits, condition, begin) \
  TL_IMPL_WHEN(TL_IMPL_IS_ON(group) && (condition),              \
               TL_IMPL_WITH_SITE_IN(&tl_impl_group_##group, traits, (level) = (begin)))
#define TL_IMPL_BEGIN_AS(name, min_ns) \
  tl_impl_begin_as(&tl_impl_here, TL_IMPL_NAMING(name), tl_impl_name_of(name), min_ns)
#define TL_IMPL_SCOPE_IN(scope, group, traits, condition, begin) \
  TL_IMPL_DECLARE_SCOPE(scope);                                  \
  TL_IMPL_BEGIN_IN(TL_IMPL_LEVEL(scope), group, traits, condition, begin)

#define TL_IMPL_ZONE_AS(group, name, traits, condition, min_ns) \
  TL_IMPL_SCOPE_IN(TL_IMPL_UNIQUE, group, traits, condition, TL_IMPL_BEGIN_AS(name, min_ns))
#define TL_IMPL_ZONEF_IN(group, ...) \
  TL_IMPL_SCOPE_IN(TL_IMPL_UNIQUE, group, 0, 1, TL_IMPL_BEGINF(__VA_ARGS__))
#define TL_IMPL_ENTER_AS(zone, group, name, traits, condition, min_ns) \
  tl_zone zone = {0};                                                  \
  TL_IMPL_BEGIN_IN((zone).level, group, traits, condition, TL_IMPL_BEGIN_AS(name, min_ns))
#define TL_IMPL_LEAVE_ZONE(zone) tl_impl_end(&(zone).level)

#define TL_IMPL_SCOPE_OF(scope, id, stat)                                                   \
  TL_IMPL_DECLARE_SCOPE(scope);                                                             \
  TL_IMPL_WHEN(tl_impl_compiles_stat_##id != 0 && tl_impl_is_on((stat).site.group),         \
               TL_IMPL_LEVEL(scope) = tl_impl_begin(&(stat).site, TL_IMPL_NAMED_BY_LITERAL, \
                                                    tl_impl_name_of((stat).name)))
#define TL_IMPL_ZONE_OF(id) TL_IMPL_SCOPE_OF(TL_IMPL_UNIQUE, id, tl_impl_stat_##id)
#define TL_IMPL_CHANGE_STAT(id, change, value)                                  \
  TL_IMPL_WHEN(                                                                 \
      tl_impl_compiles_stat_##id != 0 &&                                        \
          tl_impl_counts(tl_impl_stat_##id.site.group, tl_impl_stat_##id.kind), \
      tl_impl_change(&tl_impl_stat_##id, TL_IMPL_NAMED_BY_LITERAL,              \
                     tl_impl_name_of(tl_impl_stat_##id.name), change, TL_IMPL_NUMBER(value)))

#define TL_IMPL_WITH_STAT(group, kind, action)                                           \
  do {                                                                                   \
    if (tl_impl_compiles_##group != 0 && tl_impl_counts(&tl_impl_group_##group, kind)) { \
      static tl_impl_stat tl_impl_here = {                                               \
          {0, 0, "", "", &tl_impl_group_##group, 0}, 0, kind, "", TL_IMPL_NULL};         \
      action;                                                                            \
    }                                                                                    \
  } while (0)
#define TL_IMPL_CHANGE(group, name, kind, change, value)                                       \
  TL_IMPL_WITH_STAT(group, kind,                                                               \
                    tl_impl_change(&tl_impl_here, TL_IMPL_NAMING(name), tl_impl_name_of(name), \
                                   change, TL_IMPL_NUMBER(value)))
#define TL_IMPL_SUM_SCOPE(sum, group, name) \
  TL_IMPL_DECLARE_SUM(sum);                 \
  TL_IMPL_WITH_STAT(                        \
      group, TL_KIND_TIME,                  \
      tl_impl_begin_sum(&(sum), &tl_impl_here, TL_IMPL_NAMING(name), tl_impl_name_of(name)))
#define TL_IMPL_ZONE_SUM(group, name) TL_IMPL_SUM_SCOPE(TL_IMPL_UNIQUE, group, name)

#endif

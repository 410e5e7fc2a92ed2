// The API under TICKLINE_DISABLE. Arguments of macros are compiled, so that they count as used and
// stay correct, but never run.

#ifndef TICKLINE_DETAIL_DISABLED_H
#define TICKLINE_DETAIL_DISABLED_H

#define TL_IMPL_NOW 0

#define TL_IMPL_NEVER(expression) \
  do {                            \
    if (0) (void)(expression);    \
  } while (0)

#define TL_IMPL_THREAD(name) TL_IMPL_NEVER(name)
#define TL_IMPL_ZONE(name) TL_IMPL_NEVER(name)
#define TL_IMPL_ZONEF(...) TL_IMPL_NEVER(tl_enterf(__VA_ARGS__))
#define TL_IMPL_FUNCTION() TL_IMPL_NEVER(0)
#define TL_IMPL_ENTER(name) TL_IMPL_NEVER(name)
#define TL_IMPL_ENTERF(...) TL_IMPL_NEVER(tl_enterf(__VA_ARGS__))
#define TL_IMPL_LEAVE() TL_IMPL_NEVER(0)
#define TL_IMPL_ZONE_AT(name, start_ns, end_ns) \
  TL_IMPL_NEVER(((void)(name), (void)(start_ns), (void)(end_ns)))
#define TL_IMPL_FRAME(name, edge, time_ns) TL_IMPL_NEVER(((void)(name), (void)(time_ns)))
#define TL_IMPL_PLOT(name, value, unit, time_ns) \
  TL_IMPL_NEVER(((void)(name), (void)(value), (void)(unit), (void)(time_ns)))
#define TL_IMPL_MESSAGE(severity, ...) TL_IMPL_NEVER(tl_message(severity, __VA_ARGS__))
#define TL_IMPL_MARKER(name, time_ns) TL_IMPL_NEVER(((void)(name), (void)(time_ns)))

#define TL_IMPL_CALL(call) TL_IMPL_NEVER(call)
#define TL_IMPL_FRAME_BUDGET(name, budget_ns) TL_IMPL_NEVER(((void)(name), (void)(budget_ns)))
#define TL_IMPL_ANNOTATE(annotation, ...) TL_IMPL_NEVER(tl_enterf(__VA_ARGS__))
#define TL_IMPL_MESSAGE_WITH_STACK(severity, ...) TL_IMPL_MESSAGE(severity, __VA_ARGS__)
#define TL_IMPL_SPAN_BEGIN(name, id, time_ns) \
  TL_IMPL_NEVER(((void)(name), (void)(id), (void)(time_ns)))
#define TL_IMPL_ALLOC(pool, address, bytes) TL_IMPL_ALLOC_AS(pool, address, bytes, 0)
#define TL_IMPL_ALLOC_AS(pool, address, bytes, description) \
  TL_IMPL_NEVER(((void)(pool), (void)(address), (void)(bytes), (void)(description)))
#define TL_IMPL_FREE(pool, address) TL_IMPL_NEVER(((void)(pool), (void)(address)))
#define TL_IMPL_GPU_ZONE(queue, name, start_ticks, end_ticks) \
  TL_IMPL_NEVER(((void)(queue), (void)(name), (void)(start_ticks), (void)(end_ticks)))
#define TL_IMPL_LOOP(name, instance, step, value, sample_rate_hz, time_ns) \
  TL_IMPL_NEVER(                                                           \
      ((void)(name), (void)(instance), (void)(value), (void)(sample_rate_hz), (void)(time_ns)))

#define TL_IMPL_GROUP(id, name, category, sort_order, mode) enum { tl_impl_compiles_##id = 0 }
#define TL_IMPL_STAT(id, group, name, kind, pool) enum { tl_impl_compiles_stat_##id = 0 }
#define TL_IMPL_GROUP_RECORDS(group) 0
#define TL_IMPL_ZONE_AS(group, name, traits, condition, min_ns) \
  TL_IMPL_NEVER(((void)(name), (void)(condition), (void)(min_ns)))
#define TL_IMPL_ZONEF_IN(group, ...) TL_IMPL_ZONEF(__VA_ARGS__)
#define TL_IMPL_ZONE_SUM(group, name) TL_IMPL_NEVER(name)
#define TL_IMPL_ZONE_OF(id) TL_IMPL_NEVER(0)
#define TL_IMPL_ENTER_AS(zone, group, name, traits, condition, min_ns) \
  TL_IMPL_UNUSED tl_zone zone = {0};                                   \
  TL_IMPL_ZONE_AS(group, name, traits, condition, min_ns)
#define TL_IMPL_LEAVE_ZONE(zone) TL_IMPL_NEVER(zone)
#define TL_IMPL_CHANGE(group, name, kind, change, value) \
  TL_IMPL_NEVER(((void)(name), (void)(value)))
#define TL_IMPL_CHANGE_STAT(id, change, value) TL_IMPL_NEVER(value)

#include "disabled_functions.h"

#endif

// Groups, kinds of zones, and values that are kept frame by frame. Include <tickline/tickline.h>.

#ifndef TICKLINE_STATS_H
#define TICKLINE_STATS_H

#include <stddef.h>
#include <stdint.h>

#include "detail/compiler.h"

typedef enum tl_group_mode {
  TL_MODE_NORMAL = 0,
  TL_MODE_VERBOSE = 1,      // Off until it is enabled.
  TL_MODE_COMPILED_OUT = 2  // What is in it leaves no code.
} tl_group_mode;

// At namespace or file scope, also in a header. Texts are literals, and the rest constants.
#define TL_GROUP(id, name) TL_IMPL_GROUP(id, name, "", 0, TL_MODE_NORMAL)
#define TL_GROUP_VERBOSE(id, name) TL_IMPL_GROUP(id, name, "", 0, TL_MODE_VERBOSE)
#define TL_GROUP_AS(id, name, category, sort_order, mode) \
  TL_IMPL_GROUP(id, name, category, sort_order, mode)
// Whether what is in the group reaches a recorder now.
#define TL_GROUP_IS_ON(group) TL_IMPL_GROUP_RECORDS(group)

// They combine with |.
typedef enum tl_zone_trait {
  TL_TRAIT_NONE = 0,
  TL_TRAIT_IDLE = 1,    // The thread has nothing to do.
  TL_TRAIT_STALL = 2,   // It has work, but is blocked.
  TL_TRAIT_PLOTTED = 4  // Each duration is a sample of a plot too.
} tl_zone_trait;

// Zones to the end of the scope. A zone ends only if it began, so a switch unbalances nothing. In a
// group that is off, no argument is evaluated. Any `group` may be TL_NO_GROUP.
#define TL_ZONE_IN(group, name) TL_ZONE_AS(group, name, TL_TRAIT_NONE, 1, 0)
#define TL_ZONEF_IN(group, ...) TL_IMPL_ZONEF_IN(group, __VA_ARGS__)
#define TL_ZONE_QUICK(id) TL_ZONE_IN(TL_QUICK_GROUP, #id)  // In the group "Quick".
#define TL_ZONE_IF(condition, name) TL_ZONE_AS(TL_NO_GROUP, name, TL_TRAIT_NONE, condition, 0)
#define TL_ZONE_IDLE(name) TL_ZONE_AS(TL_NO_GROUP, name, TL_TRAIT_IDLE, 1, 0)
#define TL_ZONE_STALL(name) TL_ZONE_AS(TL_NO_GROUP, name, TL_TRAIT_STALL, 1, 0)
// It is left out if it is shorter. The zones inside it stay.
#define TL_ZONE_MIN(name, min_ns) TL_ZONE_AS(TL_NO_GROUP, name, TL_TRAIT_NONE, 1, min_ns)
#define TL_ZONE_AS(group, name, traits, condition, min_ns) \
  TL_IMPL_ZONE_AS(group, name, traits, condition, min_ns)
// Writes no event: its time and its calls are summed for each frame.
#define TL_ZONE_SUM(group, name) TL_IMPL_ZONE_SUM(group, name)

typedef struct tl_zone {
  uint32_t level;
} tl_zone;

// These declare a tl_zone with the given name, and last until TL_LEAVE_ZONE.
#define TL_ENTER_IN(zone, group, name) TL_ENTER_AS(zone, group, name, TL_TRAIT_NONE, 1, 0)
#define TL_ENTER_AS(zone, group, name, traits, condition, min_ns) \
  TL_IMPL_ENTER_AS(zone, group, name, traits, condition, min_ns)
#define TL_LEAVE_ZONE(zone) TL_IMPL_LEAVE_ZONE(zone)

typedef enum tl_pause_kind {
  TL_PAUSE_STOP = 0,
  TL_PAUSE_BACKGROUND = 1,
  TL_PAUSE_ASSIST = 2,
  TL_PAUSE_SWEEP = 3
} tl_pause_kind;

typedef enum tl_pause_scope { TL_SCOPE_THREAD = 0, TL_SCOPE_PROCESS = 1 } tl_pause_scope;

// A zone that takes this thread, or the whole process, from the application.
#define TL_PAUSE(name) TL_PAUSE_AS(name, TL_PAUSE_STOP, TL_SCOPE_THREAD)
#define TL_PAUSE_AS(name, kind, scope) \
  TL_ZONE_AS(TL_NO_GROUP, name, TL_IMPL_PAUSE_TRAITS(kind, scope), 1, 0)
#define TL_ENTER_PAUSE(zone, name, kind, scope) \
  TL_ENTER_AS(zone, TL_NO_GROUP, name, TL_IMPL_PAUSE_TRAITS(kind, scope), 1, 0)

// A stat has one value for each frame of the set that the process marks first. A value's type
// decides whether it is an integer or a real.
typedef enum tl_stat_kind {
  TL_KIND_ZONE = 0,         // Only in a tl_stat_row.
  TL_KIND_COUNTER = 1,      // Cleared every frame.
  TL_KIND_ACCUMULATOR = 2,  // Kept. It goes on counting while its group is off.
  TL_KIND_MEMORY = 3,       // Bytes, kept in the same way.
  TL_KIND_TIME = 4          // Nanoseconds, cleared every frame.
} tl_stat_kind;

typedef enum tl_stat_change {
  TL_CHANGE_ADD = 0,
  TL_CHANGE_SUB = 1,
  TL_CHANGE_SET = 2
} tl_stat_change;

#define TL_COUNTER_ADD(group, name, value) \
  TL_IMPL_CHANGE(group, name, TL_KIND_COUNTER, TL_CHANGE_ADD, value)
#define TL_COUNTER_SUB(group, name, value) \
  TL_IMPL_CHANGE(group, name, TL_KIND_COUNTER, TL_CHANGE_SUB, value)
#define TL_COUNTER_SET(group, name, value) \
  TL_IMPL_CHANGE(group, name, TL_KIND_COUNTER, TL_CHANGE_SET, value)
#define TL_ACCUMULATOR_ADD(group, name, value) \
  TL_IMPL_CHANGE(group, name, TL_KIND_ACCUMULATOR, TL_CHANGE_ADD, value)
#define TL_ACCUMULATOR_SUB(group, name, value) \
  TL_IMPL_CHANGE(group, name, TL_KIND_ACCUMULATOR, TL_CHANGE_SUB, value)
#define TL_ACCUMULATOR_SET(group, name, value) \
  TL_IMPL_CHANGE(group, name, TL_KIND_ACCUMULATOR, TL_CHANGE_SET, value)
#define TL_MEMORY_ADD(group, name, bytes) \
  TL_IMPL_CHANGE(group, name, TL_KIND_MEMORY, TL_CHANGE_ADD, bytes)
#define TL_MEMORY_SUB(group, name, bytes) \
  TL_IMPL_CHANGE(group, name, TL_KIND_MEMORY, TL_CHANGE_SUB, bytes)
#define TL_MEMORY_SET(group, name, bytes) \
  TL_IMPL_CHANGE(group, name, TL_KIND_MEMORY, TL_CHANGE_SET, bytes)

// Declares a stat once, as TL_GROUP declares a group, for use in many files.
#define TL_STAT(id, group, name, kind) TL_IMPL_STAT(id, group, name, kind, TL_IMPL_NULL)
// A memory stat whose pool has the capacity that another memory stat holds.
#define TL_STAT_IN_POOL(id, group, name, pool_id) \
  TL_IMPL_STAT(id, group, name, TL_KIND_MEMORY, &tl_impl_stat_##pool_id)
#define TL_ZONE_OF(id) TL_IMPL_ZONE_OF(id)  // A zone with the stat's group and name.
#define TL_STAT_ADD(id, value) TL_IMPL_CHANGE_STAT(id, TL_CHANGE_ADD, value)
#define TL_STAT_SUB(id, value) TL_IMPL_CHANGE_STAT(id, TL_CHANGE_SUB, value)
#define TL_STAT_SET(id, value) TL_IMPL_CHANGE_STAT(id, TL_CHANGE_SET, value)
#define TL_STAT_INC(id) TL_STAT_ADD(id, 1)
#define TL_STAT_DEC(id) TL_STAT_SUB(id, 1)

// Makes stats follow this frame set instead. It has no effect once any frame has been marked.
TL_IMPL_API void tl_stats_follow(const char* frame_set);

// Switches the groups of this process that have this name or id, in any case, or "all". Returns how
// many there are: 0 while there is no recorder.
TL_IMPL_API int tl_enable_group(const char* group, int is_on);

// A row of `tickline top`. Its figures are over each frame's total.
typedef struct tl_stat_row {
  char name[64];  // With its path. Both texts are UTF-8, cut to fit, and end in a NUL.
  char group[32];
  uint32_t kind;    // A tl_stat_kind.
  uint32_t frames;  // How many the figures cover.
  double calls;     // Of a zone or a time: the mean for a frame.
  double mean;      // Of a zone: its inclusive nanoseconds.
  double min;
  double max;
  double self_mean_ns;  // Of a zone.
  double self_max_ns;
  double capacity_bytes;  // Of a memory stat's pool, or 0.
} tl_stat_row;

// Copies the table of the last 60 frames, for an overlay: the rows of the group with this name or
// id, or all if it is null. Returns how many it copied. The recorder renews the table twice a
// second, from the first call on.
TL_IMPL_API size_t tl_read_stats(const char* group, tl_stat_row* rows, size_t capacity);

// The macros as functions, for bindings. A group is named by its text, or null for none.
TL_IMPL_API tl_zone tl_enter_as(const char* group, const char* name, uint32_t traits,
                                int64_t min_ns);
TL_IMPL_API tl_zone tl_enter_pause(const char* name, tl_pause_kind kind, tl_pause_scope scope);
TL_IMPL_API void tl_leave_zone(tl_zone zone);
TL_IMPL_API void tl_stat_int(const char* group, const char* name, tl_stat_kind kind,
                             tl_stat_change change, int64_t value);
TL_IMPL_API void tl_stat_real(const char* group, const char* name, tl_stat_kind kind,
                              tl_stat_change change, double value);

#define TL_IMPL_TRAIT_PAUSE 8u
#define TL_IMPL_PAUSE_KIND_SHIFT 4
#define TL_IMPL_PAUSE_SCOPE_SHIFT 6
#define TL_IMPL_PAUSE_TRAITS(kind, scope)                                           \
  (TL_IMPL_TRAIT_PAUSE | TL_IMPL_CAST(uint32_t, kind) << TL_IMPL_PAUSE_KIND_SHIFT | \
   TL_IMPL_CAST(uint32_t, scope) << TL_IMPL_PAUSE_SCOPE_SHIFT)
// Of a definition that the recorder names, from the symbols of a module.
#define TL_IMPL_TRAIT_AT_ADDRESS 0x8000u
#define TL_IMPL_TRAIT_BY_CALLER 0x4000u  // The address is that of a call, not of the thing itself.
#define TL_IMPL_TRAIT_CONDITION 0x2000u

#endif

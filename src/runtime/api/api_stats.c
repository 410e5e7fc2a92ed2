// The entry points of stats.h.

#include "runtime/api/api.h"
#include "runtime/late/lasting.h"
#include "wire/segment.h"

const uint32_t tl_impl_unregistered = kTlGroupIsOn;
static const uint32_t kOn = kTlGroupIsOn;

tl_impl_group tl_impl_group_TL_NO_GROUP = {.state = &kOn};
tl_impl_group tl_impl_group_TL_QUICK_GROUP = {
    .state = &tl_impl_unregistered, .identifier = "Quick", .name = "Quick"};

int tl_impl_register(tl_impl_group* group) {
  if (__atomic_load_n(&group->state, __ATOMIC_ACQUIRE) == &tl_impl_unregistered)
    tl_rt_register_group(group);
  return tl_impl_is_on(group);
}

int tl_enable_group(const char* group, int is_on) {
  return group != NULL ? tl_rt_set_lasting(kTlSetGroup, tl_impl_name_of(group), is_on) : 0;
}

uint32_t tl_impl_begin_filtered(tl_impl_site* site, uint32_t naming, tl_impl_name name,
                                int64_t min_ns) {
  const TlCaller caller = tl_rt_enter_at(site);
  if (caller.cursor == NULL) return 0;
  return caller.owner->begin_filtered(caller.cursor, tl_rt_define_site(caller, site, naming, name),
                                      min_ns);
}

static uint32_t define_stat(TlCaller caller, tl_impl_stat* stat, uint32_t naming,
                            tl_impl_name name) {
  uint32_t id = __atomic_load_n(&stat->id, __ATOMIC_ACQUIRE);
  if (id != 0) return id;
  tl_impl_register(stat->site.group);
  TlDefinitionKey key = {.kind = kTlDefineStat,
                         .number = stat->kind,
                         .name = name,
                         .group = tl_rt_group_id(stat->site.group)};
  if (stat->pool != NULL)
    key.pool = define_stat(caller, stat->pool, TL_IMPL_NAMED_BY_LITERAL,
                           tl_impl_name_of(stat->pool->name));
  id = caller.owner->define(&key);
  if (naming != TL_IMPL_NAMED_AT_RUN_TIME) __atomic_store_n(&stat->id, id, __ATOMIC_RELEASE);
  return id;
}

// Returns the stat's id, or 0 if it does not count now.
static uint32_t counting_stat(TlCaller caller, tl_impl_stat* stat, uint32_t naming,
                              tl_impl_name name) {
  if (caller.cursor == NULL) return 0;
  const uint32_t id = define_stat(caller, stat, naming, name);
  return tl_impl_counts(stat->site.group, stat->kind) ? id : 0;
}

// A kept value would be wrong in a later recording if it missed a change.
static TlCaller enter_for(uint32_t kind) {
  const bool is_kept = kind == TL_KIND_ACCUMULATOR || kind == TL_KIND_MEMORY;
  return is_kept ? tl_rt_lasting_caller() : tl_rt_enter_api();
}

void tl_impl_change(tl_impl_stat* stat, uint32_t naming, tl_impl_name name, tl_stat_change change,
                    tl_impl_number value) {
  const TlCaller caller = enter_for(stat->kind);
  const uint32_t id = counting_stat(caller, stat, naming, name);
  if (id != 0) caller.owner->change_stat(id, change, value);
}

void tl_impl_begin_sum(tl_impl_sum* sum, tl_impl_stat* stat, uint32_t naming, tl_impl_name name) {
  const TlCaller caller = tl_rt_enter_api();
  sum->stat = counting_stat(caller, stat, naming, name);
  if (sum->stat != 0) sum->start_ticks = caller.owner->ticks();
}

void tl_impl_finish_sum(const tl_impl_sum* sum) {
  const TlCaller caller = tl_rt_enter_api();
  if (caller.cursor != NULL) caller.owner->add_call(sum->stat, sum->start_ticks);
}

size_t tl_read_stats(const char* group, tl_stat_row* rows, size_t capacity) {
  const TlCaller caller = tl_rt_enter_api();
  return caller.cursor != NULL ? caller.owner->read_stats(group, rows, capacity) : 0;
}

void tl_stats_follow(const char* frame_set) {
  tl_rt_set_lasting(kTlSetFollowedFrames, tl_impl_name_of(frame_set), 0);
}

static tl_impl_group group_named(TlCaller caller, const char* name) {
  if (name == NULL || caller.cursor == NULL) return tl_impl_group_TL_NO_GROUP;
  const uint32_t id = caller.owner->find_group(name);
  if (id != 0) return (tl_impl_group){.state = caller.owner->group_switch(id), .id = id};
  return (tl_impl_group){.state = &tl_impl_unregistered, .identifier = name, .name = name};
}

tl_zone tl_enter_as(const char* group, const char* name, uint32_t traits, int64_t min_ns) {
  tl_impl_group named = group_named(tl_rt_enter_api(), group);
  tl_impl_site site = {.group = &named, .traits = traits};
  return (tl_zone){
      tl_impl_begin_as(&site, TL_IMPL_NAMED_BY_LITERAL, tl_impl_name_of(name), min_ns)};
}

tl_zone tl_enter_pause(const char* name, tl_pause_kind kind, tl_pause_scope scope) {
  return tl_enter_as(NULL, name, TL_IMPL_PAUSE_TRAITS(kind, scope), 0);
}

void tl_leave_zone(tl_zone zone) {
  TL_LEAVE_ZONE(zone);
}

static void change_by_name(const char* group, const char* name, tl_stat_kind kind,
                           tl_stat_change change, tl_impl_number value) {
  tl_impl_group named = group_named(enter_for(kind), group);
  tl_impl_stat stat = {.site = {.group = &named}, .kind = kind};
  tl_impl_change(&stat, TL_IMPL_NAMED_AT_RUN_TIME, tl_impl_name_of(name), change, value);
}

void tl_stat_int(const char* group, const char* name, tl_stat_kind kind, tl_stat_change change,
                 int64_t value) {
  change_by_name(group, name, kind, change, tl_impl_integer(value));
}

void tl_stat_real(const char* group, const char* name, tl_stat_kind kind, tl_stat_change change,
                  double value) {
  change_by_name(group, name, kind, change, tl_impl_real(value));
}

// What the files of entry points share. They run in the caller's module, turn names into ids, and
// call the owner.

#pragma once

#include "runtime/module/module.h"

// Without a recorder this is all that a call costs.
static inline TlCaller tl_rt_enter_api(void) {
  if (TL_IMPL_READ_GATE() == TL_IMPL_GATE_OFF) return (TlCaller){NULL, NULL};
  return tl_rt_caller();
}

// The same, but with no cursor if the site's group is off. The site may be null.
TlCaller tl_rt_enter_at(const tl_impl_site* site);

static inline uint32_t tl_rt_define_name(TlCaller caller, uint32_t kind, tl_impl_name name,
                                         uint32_t number) {
  return caller.owner->define(&(TlDefinitionKey){.kind = kind, .number = number, .name = name});
}

// The site is null in the public functions. Its group has been registered.
uint32_t tl_rt_define_site(TlCaller caller, tl_impl_site* site, uint32_t naming, tl_impl_name name);

// Of a site that is named at run time; 0 for a null one.
uint32_t tl_rt_define_place(TlCaller caller, tl_impl_site* site);

static inline uint32_t tl_rt_group_id(const tl_impl_group* group) {
  return group != NULL ? __atomic_load_n(&group->id, __ATOMIC_RELAXED) : 0;
}

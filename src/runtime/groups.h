// The owner's side of the switches in wire/segment.h. owner.h describes these functions.

#pragma once

#include "runtime/module/owner.h"

const uint32_t* tl_rt_group_switch(uint32_t group);
int tl_rt_switch_groups(const char* name, bool is_on);
uint32_t tl_rt_find_group(const char* name);

// Takes all the rules of a recorder on another machine, in the form of wire/handshake.h. Those
// after `old_bytes` switch the groups that exist. If that leaves none, all do, unless they did
// before.
void tl_rt_replace_group_rules(const char* text, size_t bytes, size_t old_bytes);

// Undoes what a recorder has switched, and forgets its rules.
void tl_rt_reset_groups(void);

// A forked child gets its segment at its first event, when the parent's switches may have changed.
void tl_rt_save_groups_for_fork(void);
void tl_rt_inherit_groups(const uint32_t* parent_switches, uint32_t* switches);

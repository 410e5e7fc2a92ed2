// The owner's side of the switches in wire/segment.h. owner.h describes these functions.

#pragma once

#include "runtime/owner.h"

const uint32_t* tl_rt_group_switch(uint32_t group);
int tl_rt_switch_groups(const char* name, bool is_on);

// Writes the arena of wire/definition.h, and finds its entries by content, without a lock.

#pragma once

#include "runtime/module/owner.h"
#include "runtime/transport/transport.h"

uint32_t tl_rt_define(const TlDefinitionKey* key);
uint32_t tl_rt_define_rationed(const TlDefinitionKey* key);
// The site that has the name of this one, but no place.
uint32_t tl_rt_site_of_name(uint32_t site);
// Null for kTlNoRoomDefinition.
TlDefinition* tl_rt_definition(uint32_t id);
// Its name, file and function, one after the other.
const char* tl_rt_definition_text(const TlDefinition* definition);

uint64_t tl_rt_arena_used_bytes(void);
// Starts to use this segment's arena. A forked child brings its parent's definitions along, since
// its sites hold their ids.
void tl_rt_move_arena(const TlSegment* segment);

// This copy of the library, and how it finds the owner.

#pragma once

#include "runtime/owner.h"

typedef struct TlCaller {
  const TlOwner* owner;
  tl_impl_cursor* cursor;  // Null if nothing is being recorded.
} TlCaller;

// The start of every call of the API.
TlCaller tl_rt_caller(void);

// Each object format has its own way to do these two.
const TlOwner* tl_rt_find_owner(void);
// Lets other copies find this one, and keeps it from being unloaded.
void tl_rt_publish_owner(const TlOwner* owner);

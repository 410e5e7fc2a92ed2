// This copy of the library, and how it finds the owner.

#pragma once

#include "runtime/module/owner.h"

typedef struct TlCaller {
  const TlOwner* owner;
  tl_impl_cursor* cursor;  // Null if nothing is being recorded.
} TlCaller;

// The start of every call of the API.
TlCaller tl_rt_caller(void);
// The same for a call whose effect lasts: it also has a cursor while a recorder may yet attach.
// It has an owner whenever this module has found one.
TlCaller tl_rt_lasting_caller(void);

// How a copy that found no owner at its start is told of a later one. These layouts are frozen.
typedef struct TlWaking {
  TlCaller caller;
  // One module may have released a hold on triggers that another took.
  int32_t told_holds;
  int32_t owed_releases;
} TlWaking;

typedef struct TlSleeper {
  // They run under the loader's lock, and so must not touch thread-local storage. Every module
  // offers its threads' names before any wakes, since a thread asks only at its first event.
  void (*offer_names)(const TlOwner* owner);
  void (*wake)(TlWaking* waking);
} TlSleeper;

// Each object format has its own way to do these.
const TlOwner* tl_rt_find_owner(void);
// Lets other copies find this one, and keeps it from being unloaded.
void tl_rt_publish_owner(const TlOwner* owner);
void tl_rt_publish_sleeper(const TlSleeper* sleeper);
// Those of all copies, each while it cannot be unloaded.
void tl_rt_visit_sleepers(void (*visit)(const TlSleeper* sleeper, void* user), void* user);

// A wrapped call that is under way: its zone, and its step if it is in a transaction.

#pragma once

#include "preload/core/start.h"
#include "preload/core/wrap.h"

// What the thread is inside of. They combine with |.
enum { kInSqlite = 1, kInPostgres = 2, kInCurl = 4, kInPresent = 8, kInEvents = 16 };

typedef struct Call {
  uint32_t level;
  tl_step step;
  const void* awaited;  // A lock or a condition, while the thread is shown to wait for it.
  // What it replaced in the thread's state.
  struct Call* outer;
  uint32_t outer_libraries;
} Call;

void begin_call(Call* call, uint32_t library);
void end_call(Call* call);
// It lasts to the end of the scope, also if the thread is cancelled.
#define CALL(name, library)    \
  Call name CLEANUP(end_call); \
  begin_call(&(name), library)

bool is_inside(uint32_t libraries);
// Inside a query or a request the time is theirs, so this does nothing there.
void add_step(Call* call, const char* name, tl_category category, uint32_t step_options);

// The wait for the object is over, with this errno or 0.
void end_awaited(Call* call, const void* object, int error);

// Ends the calls that a jump to this stack pointer leaves.
void abandon_calls_below(uintptr_t stack_pointer);

#define BEGIN_ZONE(call, group, traits, name) \
  TL_IMPL_BEGIN_IN((call).level, group, traits, 1, TL_IMPL_BEGIN_AS(name, 0))
#define BEGIN_ZONEF(call, group, traits, ...) \
  TL_IMPL_BEGIN_IN((call).level, group, traits, 1, TL_IMPL_BEGINF(__VA_ARGS__))

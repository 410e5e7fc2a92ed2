// What the preloaded library of `record --auto` needs beyond the public API.

#ifndef TICKLINE_DETAIL_AUTOMATIC_H
#define TICKLINE_DETAIL_AUTOMATIC_H

#include "../http.h"

// A bit of tl_context::trace_flags: the request's step was begun at the socket.
#define TL_IMPL_SERVED_AT_SOCKET 0x100u

typedef struct tl_impl_address {
  const char* module;  // Its path.
  uint32_t offset;     // As its symbols count.
} tl_impl_address;

// These return 0 while there is no recorder. A lock's noun is "mutex" or the like.
TL_IMPL_API uint32_t tl_impl_define_function_at(tl_impl_address address, tl_impl_group* group);
TL_IMPL_API uint32_t tl_impl_define_lock_at(tl_impl_address address, uint32_t traits,
                                            const char* noun, int is_condition);

// The thread has held the lock from these ticks until now.
TL_IMPL_API void tl_impl_lock_was_held(const void* lock, uint32_t id, uint64_t start_ticks,
                                       int is_shared);

// A warning of the capture. The format is a literal, and its path is the warning's code.
TL_IMPL_API void tl_impl_warn(const char* format, ...) TL_IMPL_PRINTF(1, 2);

// As tl_enter_as, for a name that comes from outside the program.
TL_IMPL_API uint32_t tl_impl_begin_rationed(tl_impl_group* group, const char* name);

// They combine with |.
enum {
  TL_IMPL_STEP_IS_WAIT = 1,
  TL_IMPL_STEP_MAY_BE_AWAITED = 2,  // The times decide.
  TL_IMPL_STEP_MAY_BE_ROOT = 4      // Else it is ignored outside a transaction.
};

// A step under the current one. It does not become current, and any thread may end it.
TL_IMPL_API tl_step tl_impl_open_step(const char* name, tl_category category, uint32_t options);
TL_IMPL_API void tl_impl_close_step(tl_step* step, int64_t time_ns, int has_failed);
TL_IMPL_API void tl_impl_describe_step(const tl_step* step, const char* key, tl_impl_name text);
// A request of which only the times can tell whether the current step waits for it.
TL_IMPL_API void tl_impl_request_begin_overlapped(tl_request* request, const char* name);
// As tl_serve_begin, for a request that has waited so long to be read. That counts as `queue`.
TL_IMPL_API void tl_impl_serve_begin_late(tl_serve* serve, const char* name,
                                          const char* traceparent, const char* tracestate,
                                          int64_t connection_bytes, int64_t waited_ns);

#endif

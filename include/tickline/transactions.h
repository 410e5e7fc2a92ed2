// Transactions: all that follows from a user's action, on any thread, up to the screen.
// C++ programs include <tickline/transactions.hpp>.
//
// Each thread has a current context, which names a transaction and a step in it. It is kept with or
// without a recorder. Outside a transaction, steps and their attributes are ignored. Names and
// texts are copied. Unlike zones, these calls are not for signal handlers.

#ifndef TICKLINE_TRANSACTIONS_H
#define TICKLINE_TRANSACTIONS_H

#include <stddef.h>
#include <stdint.h>

#include "tickline.h"

// What a stretch of a transaction's delay is spent on.
typedef enum tl_category {
  TL_CATEGORY_APP = 0,
  TL_CATEGORY_QUEUE = 1,
  TL_CATEGORY_SENSOR = 2,
  TL_CATEGORY_DISK = 3,
  TL_CATEGORY_RENDER = 4,
  TL_CATEGORY_RADIO = 5,
  TL_CATEGORY_DNS = 6,
  TL_CATEGORY_CONNECT = 7,
  TL_CATEGORY_UPLINK = 8,
  TL_CATEGORY_SERVER = 9,
  TL_CATEGORY_QUERY = 10,
  TL_CATEGORY_DOWNLINK = 11,
  TL_CATEGORY_NETWORK = 12
} tl_category;

// A plain value that may be copied anywhere in the process. All zeros is no transaction.
typedef struct tl_context {
  uint64_t trace_high;  // The halves of the W3C trace id.
  uint64_t trace_low;
  uint64_t step;  // The parent of the next step.
  // The rest is the library's own.
  int64_t action_ns;     // On the clock of tl_now_ns(); 0 if the action was in another process.
  uint32_t name_hash;    // Of the transaction's name, without its path.
  uint32_t serving;      // Stands for the request that this process is answering.
  uint32_t trace_flags;  // Those of W3C.
  uint32_t site;         // The name of `step`.
} tl_context;

// A step that has begun. Its fields are the library's own.
typedef struct tl_step {
  tl_context outer;
  uint64_t id;
  uint32_t recorded_by;  // Tells the process from its forks. 0 if there is no end to record.
  uint32_t state;
} tl_step;

typedef struct tl_impl_stack {
  uint64_t fiber;  // 0 for a thread's own.
  uint32_t name;
  uint32_t run;
  uint32_t depth;
  uint32_t told_depth;
} tl_impl_stack;

// The zones and the context of a stack that is not running. Its fields are the library's own.
typedef struct tl_fiber {
  tl_context context;
  tl_impl_stack stack;
} tl_fiber;

// These last to the end of the scope. In C they need GCC or Clang.
//
// The handler of a user's action, which starts a transaction. With the time of the input event, on
// the clock of tl_now_ns(), the transaction starts then and the time until now counts as `queue`.
#define TL_ACTION(name) TL_ACTION_AT(name, 0)
#define TL_ACTION_AT(name, input_ns) TL_IMPL_ACTION(name, input_ns)
#define TL_STEP(name) TL_STEP_AS(name, TL_CATEGORY_APP)
#define TL_STEP_AS(name, category) TL_IMPL_STEP(name, category)
// The work that a hand-off asked for. It takes a pointer to the hand-off's context.
#define TL_RESUME(context) TL_IMPL_RESUME(context)

// The screen shows something new. The transaction's last update ends its perceived delay.
#define TL_UI_UPDATE(name) TL_IMPL_UI_UPDATE(name)

// The macros as functions. A step is current until tl_step_end, which brings back the context that
// was current before it. A second end does nothing.
TL_IMPL_API tl_step tl_action_begin(const char* name);
TL_IMPL_API tl_step tl_action_begin_at(const char* name, int64_t input_ns);
TL_IMPL_API tl_step tl_step_begin(const char* name, tl_category category);
TL_IMPL_API tl_step tl_resume(const tl_context* context);
TL_IMPL_API void tl_step_end(tl_step* step);
TL_IMPL_API void tl_ui_update(const char* name);
// Brings back the earlier context now, and leaves the step open, for any thread to end. If
// another step of its transaction ends it, the critical path goes through that one.
TL_IMPL_API void tl_step_detach(tl_step* step);

// Just before work is given to a queue, a pool or a device. Pass the result along with it, for
// tl_resume. The work gets the name, and the time until it starts gets the category.
TL_IMPL_API tl_context tl_hand_off(const char* name, tl_category category);

TL_IMPL_API tl_context tl_current_context(void);
// Returns the one that was current. Null is no transaction.
TL_IMPL_API tl_context tl_set_context(const tl_context* context);

// Just before waking whoever waits for the object: any address that both sides know.
TL_IMPL_API void tl_signal(const void* object);
// The category counts for the time that no signal of the same transaction explains.
TL_IMPL_API tl_step tl_wait_begin(const char* name, tl_category category);
// The wait was released by the object's last signal, or by the last or the first of several.
TL_IMPL_API void tl_wait_end(tl_step* wait, const void* object);
TL_IMPL_API void tl_wait_end_all(tl_step* wait, const void* const* objects, size_t count);
TL_IMPL_API void tl_wait_end_any(tl_step* wait, const void* const* objects, size_t count);
TL_IMPL_API void tl_wait_timed_out(tl_step* wait);

// How the transaction turned out. The reason may be null.
TL_IMPL_API void tl_fail(const char* reason);
TL_IMPL_API void tl_abandon(const char* reason);
// The current step failed, which need not fail the transaction.
TL_IMPL_API void tl_step_error(const char* message);

// For the current step. A transaction has the attributes of all its steps.
TL_IMPL_API void tl_attribute_int(const char* key, int64_t value);
TL_IMPL_API void tl_attribute_real(const char* key, double value);
TL_IMPL_API void tl_attribute_bool(const char* key, int value);
TL_IMPL_API void tl_attribute_text(const char* key, const char* value);

// For every transaction that starts in this process, or reaches it, from now on. A null text
// removes the key. They return 0, and change nothing, if all together would take more than 2 KiB.
TL_IMPL_API int tl_process_attribute_int(const char* key, int64_t value);
TL_IMPL_API int tl_process_attribute_real(const char* key, double value);
TL_IMPL_API int tl_process_attribute_bool(const char* key, int value);
TL_IMPL_API int tl_process_attribute_text(const char* key, const char* value);

// A fiber has zones and a context of its own, which go with it from thread to thread.
TL_IMPL_API void tl_fiber_init(tl_fiber* fiber, const char* name);
// Just before the stacks are switched, as by swapcontext. Null is the thread's own stack.
TL_IMPL_API void tl_fiber_switch(tl_fiber* from, const tl_fiber* to);
// After the last switch from it. Zones that it left open are kept as unfinished.
TL_IMPL_API void tl_fiber_destroy(tl_fiber* fiber);

#ifdef TICKLINE_DISABLE
#include "detail/disabled_transactions.h"
#else
#include "detail/enabled_transactions.h"
#endif

#endif

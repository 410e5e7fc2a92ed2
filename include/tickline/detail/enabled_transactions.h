// The calls behind transactions.h and its C++ wrappers.

#ifndef TICKLINE_DETAIL_ENABLED_TRANSACTIONS_H
#define TICKLINE_DETAIL_ENABLED_TRANSACTIONS_H

// These two go on the wire as they are.
typedef enum tl_impl_value_type {
  TL_IMPL_VALUE_NONE = 0,
  TL_IMPL_VALUE_INTEGER = 1,
  TL_IMPL_VALUE_REAL = 2,
  TL_IMPL_VALUE_BOOL = 3,
  TL_IMPL_VALUE_TEXT = 4
} tl_impl_value_type;

typedef enum tl_impl_ending {
  TL_IMPL_ENDED = 0,
  TL_IMPL_ENDED_BY_ERROR = 1,
  TL_IMPL_ENDED_BY_LAST_SIGNAL = 2,
  TL_IMPL_ENDED_BY_FIRST_SIGNAL = 3,
  TL_IMPL_ENDED_BY_TIMEOUT = 4
} tl_impl_ending;

// The site may be null.
TL_IMPL_API void tl_impl_action(tl_step* step, tl_impl_site* site, uint32_t naming,
                                tl_impl_name name, int64_t input_ns);
TL_IMPL_API void tl_impl_step(tl_step* step, tl_impl_site* site, uint32_t naming, tl_impl_name name,
                              tl_category category);
TL_IMPL_API void tl_impl_ui_update(tl_impl_site* site, uint32_t naming, tl_impl_name name);
TL_IMPL_API tl_context tl_impl_hand_off(tl_impl_name name, tl_category category);

// An object is an address, or else an id from here.
TL_IMPL_API uint64_t tl_impl_new_id(void);
TL_IMPL_API void tl_impl_signal(uint64_t object);
// Returns 0 while there is no recorder.
TL_IMPL_API uint32_t tl_impl_step_name(tl_impl_name name);
TL_IMPL_API tl_step tl_impl_wait(uint32_t name, tl_category category);
// For each object of a wait but the one that its end names.
TL_IMPL_API void tl_impl_waited_for(const tl_step* wait, uint64_t object);
TL_IMPL_API void tl_impl_step_end(tl_step* step, tl_impl_ending ending, uint64_t object);

// The type says whether the number or the text counts.
TL_IMPL_API void tl_impl_attribute(tl_impl_name key, tl_impl_value_type type, tl_impl_number number,
                                   tl_impl_name text);
TL_IMPL_API int tl_impl_process_attribute(tl_impl_name key, tl_impl_value_type type,
                                          tl_impl_number number, tl_impl_name text);
TL_IMPL_API void tl_impl_fiber_init(tl_fiber* fiber, tl_impl_name name);

#ifdef __cplusplus
extern "C++" {
#include <exception>

// A step that an exception leaves has failed.
struct tl_impl_step_scope {
  tl_impl_step_scope() = default;
  explicit tl_impl_step_scope(const tl_step& begun) : step(begun) {}
  tl_impl_step_scope(const tl_impl_step_scope&) = delete;
  tl_impl_step_scope& operator=(const tl_impl_step_scope&) = delete;
  ~tl_impl_step_scope() {
    const bool has_failed = step.recorded_by != 0 && std::uncaught_exceptions() > exceptions;
    tl_impl_step_end(&step, has_failed ? TL_IMPL_ENDED_BY_ERROR : TL_IMPL_ENDED, 0);
  }

  tl_step step{};
  int exceptions = std::uncaught_exceptions();
};
}
#define TL_IMPL_DECLARE_STEP(scope) tl_impl_step_scope scope
#define TL_IMPL_STEP_OF(scope) (scope).step
#else
#define TL_IMPL_DECLARE_STEP(scope) \
  tl_step scope TL_IMPL_CLEANUP(tl_step_end) = {{0, 0, 0, 0, 0, 0, 0, 0}, 0, 0, 0}
#define TL_IMPL_STEP_OF(scope) (scope)
#endif

#define TL_IMPL_SCOPED_STEP(scope, begin, name, argument)                               \
  TL_IMPL_DECLARE_STEP(scope);                                                          \
  TL_IMPL_WITH_SITE(begin(&TL_IMPL_STEP_OF(scope), &tl_impl_here, TL_IMPL_NAMING(name), \
                          tl_impl_name_of(name), argument))
#define TL_IMPL_SCOPED_RESUME(scope, context) \
  TL_IMPL_DECLARE_STEP(scope);                \
  TL_IMPL_STEP_OF(scope) = tl_resume(context)

#define TL_IMPL_ACTION(name, input_ns) \
  TL_IMPL_SCOPED_STEP(TL_IMPL_UNIQUE, tl_impl_action, name, input_ns)
#define TL_IMPL_STEP(name, category) \
  TL_IMPL_SCOPED_STEP(TL_IMPL_UNIQUE, tl_impl_step, name, category)
#define TL_IMPL_RESUME(context) TL_IMPL_SCOPED_RESUME(TL_IMPL_UNIQUE, context)
#define TL_IMPL_UI_UPDATE(name) \
  TL_IMPL_WITH_SITE(tl_impl_ui_update(&tl_impl_here, TL_IMPL_NAMING(name), tl_impl_name_of(name)))

#endif

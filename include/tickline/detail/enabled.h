// What the macros of tickline.h, resources.h and cycles.h expand to.

#ifndef TICKLINE_DETAIL_ENABLED_H
#define TICKLINE_DETAIL_ENABLED_H

#include "calls.h"

#ifdef __cplusplus
extern "C++" {

struct tl_impl_scope {
  TL_IMPL_ALWAYS_INLINE tl_impl_scope() = default;
  tl_impl_scope(const tl_impl_scope&) = delete;
  tl_impl_scope& operator=(const tl_impl_scope&) = delete;
  TL_IMPL_ALWAYS_INLINE ~tl_impl_scope() { tl_impl_end(&level); }

  uint32_t level = 0;
};

template <typename Text>
TL_IMPL_INLINE auto tl_impl_name_of(const Text& text)
    -> decltype(tl_impl_name{text.data(), static_cast<size_t>(text.size())}) {
  return {text.size() == 0 ? "" : text.data(), static_cast<size_t>(text.size())};
}

// Never defined: the size of the result tells an array from anything else.
template <size_t kBytes>
char (&tl_impl_array_test(const char (&text)[kBytes]))[2];
template <typename Other>
char tl_impl_array_test(const Other& other);

template <typename Number>
TL_IMPL_INLINE tl_impl_number tl_impl_number_of(const Number& value) {
  using Promoted = decltype(+value);
  return static_cast<Promoted>(0.5) > Promoted{} ? tl_impl_real(static_cast<double>(value))
                                                 : tl_impl_integer(static_cast<int64_t>(value));
}
}

#define TL_IMPL_IS_ARRAY(name) (sizeof(tl_impl_array_test(name)) == 2)
#define TL_IMPL_DECLARE_SCOPE(scope) tl_impl_scope scope
#define TL_IMPL_LEVEL(scope) (scope).level
#define TL_IMPL_NUMBER(value) tl_impl_number_of(value)

#else

#define TL_IMPL_IS_ARRAY(name) 1  // C cannot join strings at run time with an operator.
#ifdef TL_IMPL_GNU
#define TL_IMPL_CLEANUP(function) __attribute__((cleanup(function), unused))
#else
#define TL_IMPL_CLEANUP(function) this_compiler_needs_TL_ENTER_and_TL_LEAVE_in_C
#endif
#define TL_IMPL_DECLARE_SCOPE(scope) uint32_t scope TL_IMPL_CLEANUP(tl_impl_end) = 0
#define TL_IMPL_LEVEL(scope) (scope)
// The condition has the value's type without evaluating it, and only a real 1 / 2 is above 0.
#define TL_IMPL_NUMBER(value) \
  ((1 ? 1 : (value)) / 2 > 0 ? tl_impl_real((double)(value)) : tl_impl_integer((int64_t)(value)))

#endif

#define TL_IMPL_EXPAND(tokens) tokens
#define TL_IMPL_JOIN_NOW(left, right) left##right
#define TL_IMPL_JOIN(left, right) TL_IMPL_JOIN_NOW(left, right)
#define TL_IMPL_UNIQUE TL_IMPL_JOIN(tl_impl_zone_, __COUNTER__)

// Only a literal, unlike "a" + text + "b", is the same at every call.
#define TL_IMPL_NAMING_OF_FIRST(name, ...)                                          \
  ((#name)[0] == '"' && (#name)[sizeof(#name) - 2] == '"' && TL_IMPL_IS_ARRAY(name) \
       ? TL_IMPL_NAMED_BY_LITERAL                                                   \
       : TL_IMPL_NAMED_AT_RUN_TIME)
#define TL_IMPL_NAMING(...) TL_IMPL_EXPAND(TL_IMPL_NAMING_OF_FIRST(__VA_ARGS__, 0))

// NOLINTBEGIN(bugprone-lambda-function-name): a site in a lambda has its file and line too.

// The site has a block of its own and a fixed name: a counted name would differ between the files
// that include one inline function, and the linker would then merge different sites.
#define TL_IMPL_WITH_SITE_IN(group, traits, action)                                      \
  do {                                                                                   \
    static tl_impl_site tl_impl_here = {0, __LINE__, __FILE__, __func__, group, traits}; \
    action;                                                                              \
  } while (0)
#define TL_IMPL_WITH_SITE(action) TL_IMPL_WITH_SITE_IN(TL_IMPL_NULL, 0, action)
#define TL_IMPL_SCOPE(scope, begin) \
  TL_IMPL_DECLARE_SCOPE(scope);     \
  TL_IMPL_WITH_SITE(TL_IMPL_LEVEL(scope) = (begin))

#define TL_IMPL_BEGIN(name) \
  tl_impl_begin(&tl_impl_here, TL_IMPL_NAMING(name), tl_impl_name_of(name))
// Only a literal format may be evaluated a second time, for the hook.
#define TL_IMPL_HOOK_FORMAT(format, ...) \
  tl_impl_hook_begin(                    \
      tl_impl_name_of(TL_IMPL_NAMING(format) == TL_IMPL_NAMED_BY_LITERAL ? (format) : __func__))
#define TL_IMPL_BEGINF(...)                              \
  (TL_IMPL_EXPAND(TL_IMPL_HOOK_FORMAT(__VA_ARGS__, 0)) | \
   tl_impl_beginf(&tl_impl_here, TL_IMPL_NAMING(__VA_ARGS__), __VA_ARGS__))

#define TL_IMPL_CALL(call) (call)
#define TL_IMPL_PLOT(name, value, unit, time_ns) \
  tl_impl_plot(tl_impl_name_of(name), TL_IMPL_NUMBER(value), unit, time_ns)
#define TL_IMPL_THREAD(name) tl_impl_thread(tl_impl_name_of(name))
#define TL_IMPL_ZONE(name) TL_IMPL_SCOPE(TL_IMPL_UNIQUE, TL_IMPL_BEGIN(name))
#define TL_IMPL_ZONEF(...) TL_IMPL_SCOPE(TL_IMPL_UNIQUE, TL_IMPL_BEGINF(__VA_ARGS__))
#define TL_IMPL_FUNCTION()                                                              \
  TL_IMPL_SCOPE(TL_IMPL_UNIQUE, tl_impl_begin(&tl_impl_here, TL_IMPL_NAMED_BY_FUNCTION, \
                                              tl_impl_name_of(__func__)))
#define TL_IMPL_ENTER(name) TL_IMPL_WITH_SITE((void)TL_IMPL_BEGIN(name))
#define TL_IMPL_ENTERF(...) TL_IMPL_WITH_SITE((void)TL_IMPL_BEGINF(__VA_ARGS__))
#define TL_IMPL_LEAVE() tl_impl_leave()
#define TL_IMPL_ZONE_AT(name, start_ns, end_ns)                                                 \
  TL_IMPL_WITH_SITE(tl_impl_zone_at(&tl_impl_here, TL_IMPL_NAMING(name), tl_impl_name_of(name), \
                                    start_ns, end_ns))
#define TL_IMPL_FRAME(name, edge, time_ns) tl_impl_frame(tl_impl_name_of(name), edge, time_ns)
#define TL_IMPL_MESSAGE(severity, ...) \
  TL_IMPL_WITH_SITE(                   \
      tl_impl_message(&tl_impl_here, TL_IMPL_NAMING(__VA_ARGS__), severity, __VA_ARGS__))
#define TL_IMPL_MARKER(name, time_ns) \
  TL_IMPL_WITH_SITE(                  \
      tl_impl_marker(&tl_impl_here, TL_IMPL_NAMING(name), tl_impl_name_of(name), time_ns))
#define TL_IMPL_FRAME_BUDGET(name, budget_ns) tl_impl_frame_budget(tl_impl_name_of(name), budget_ns)
#define TL_IMPL_ANNOTATE(annotation, ...) \
  TL_IMPL_WITH_SITE(                      \
      tl_impl_annotate(&tl_impl_here, TL_IMPL_NAMING(__VA_ARGS__), annotation, __VA_ARGS__))
#define TL_IMPL_MESSAGE_WITH_STACK(severity, ...) \
  do {                                            \
    tl_impl_stack_for_message();                  \
    TL_IMPL_MESSAGE(severity, __VA_ARGS__);       \
  } while (0)
#define TL_IMPL_SPAN_BEGIN(name, id, time_ns) \
  TL_IMPL_WITH_SITE(                          \
      tl_impl_span_begin(&tl_impl_here, TL_IMPL_NAMING(name), tl_impl_name_of(name), id, time_ns))
#define TL_IMPL_ALLOC(pool, address, bytes)                                                  \
  TL_IMPL_WITH_SITE(tl_impl_alloc(&tl_impl_here, TL_IMPL_NAMED_BY_FUNCTION,                  \
                                  tl_impl_name_of(__func__), tl_impl_name_of(pool), address, \
                                  bytes))
#define TL_IMPL_ALLOC_AS(pool, address, bytes, description)                                     \
  TL_IMPL_WITH_SITE(tl_impl_alloc(&tl_impl_here, TL_IMPL_NAMING(description),                   \
                                  tl_impl_name_of(description), tl_impl_name_of(pool), address, \
                                  bytes))
#define TL_IMPL_FREE(pool, address) tl_impl_free(tl_impl_name_of(pool), address)
#define TL_IMPL_GPU_ZONE(queue, name, start_ticks, end_ticks)                                    \
  TL_IMPL_WITH_SITE(tl_impl_gpu_zone(&tl_impl_here, TL_IMPL_NAMING(name), tl_impl_name_of(name), \
                                     tl_impl_name_of(queue), start_ticks, end_ticks))
#define TL_IMPL_LOOP(name, instance, step, value, sample_rate_hz, time_ns)                   \
  TL_IMPL_WITH_SITE(tl_impl_loop(&tl_impl_here, TL_IMPL_NAMING(name), tl_impl_name_of(name), \
                                 instance, step, TL_IMPL_CAST(int64_t, value),               \
                                 TL_IMPL_CAST(double, sample_rate_hz), time_ns))

// NOLINTEND(bugprone-lambda-function-name)

#endif

// What the public macros expand to.

#ifndef TICKLINE_DETAIL_ENABLED_H
#define TICKLINE_DETAIL_ENABLED_H

#include <stddef.h>
#include <stdint.h>

#include "hot_path.h"

#define TL_IMPL_NOW INT64_MIN
#define TL_IMPL_TERMINATED SIZE_MAX

#define TL_IMPL_FRAME_BOUNDARY 0u
#define TL_IMPL_FRAME_BEGIN 1u
#define TL_IMPL_FRAME_END 2u

// How a site came by its name.
#define TL_IMPL_NAMED_AT_RUN_TIME 0u
#define TL_IMPL_NAMED_BY_LITERAL 1u
#define TL_IMPL_NAMED_BY_FUNCTION 2u

// One use of a macro. The type is hidden so that its variables are: GCC would make those of an
// inline function unique in the process, which merges them across plug-ins and prevents unloading.
typedef struct TL_IMPL_HIDDEN_TYPE tl_impl_site {
  uint32_t id;  // 0 until its first use. With a run-time name it stands for the place alone.
  uint32_t line;
  const char* file;
  const char* function;
} tl_impl_site;

typedef struct tl_impl_name {
  const char* text;
  size_t bytes;  // Or TL_IMPL_TERMINATED.
} tl_impl_name;

// Beginning a zone returns its level, to be given to its end; 0 if there is nothing to end.
TL_IMPL_API uint32_t tl_impl_begin_slowly(tl_impl_site* site, uint32_t naming, tl_impl_name name);
TL_IMPL_API uint32_t tl_impl_beginf(tl_impl_site* site, uint32_t naming, const char* format, ...)
    TL_IMPL_PRINTF(3, 4);
TL_IMPL_API void tl_impl_end_slowly(uint32_t level);
TL_IMPL_API void tl_impl_zone_at(tl_impl_site* site, uint32_t naming, tl_impl_name name,
                                 int64_t start_ns, int64_t end_ns);
TL_IMPL_API void tl_impl_thread(tl_impl_name name);
TL_IMPL_API void tl_impl_frame(tl_impl_name name, uint32_t edge, int64_t time_ns);
TL_IMPL_API void tl_impl_plot_int(tl_impl_name name, int64_t value, tl_unit unit, int64_t time_ns);
TL_IMPL_API void tl_impl_plot_real(tl_impl_name name, double value, tl_unit unit, int64_t time_ns);
TL_IMPL_API void tl_impl_message(tl_impl_site* site, uint32_t naming, tl_severity severity,
                                 const char* format, ...) TL_IMPL_PRINTF(4, 5);
TL_IMPL_API void tl_impl_marker(tl_impl_site* site, uint32_t naming, tl_impl_name name,
                                int64_t time_ns);

TL_IMPL_INLINE tl_impl_name tl_impl_name_of(const char* text) {
  const tl_impl_name name = {text, TL_IMPL_TERMINATED};
  return name;
}

TL_IMPL_INLINE uint32_t tl_impl_begin(tl_impl_site* site, uint32_t naming, tl_impl_name name) {
  const uint32_t gate = TL_IMPL_READ_GATE();
  if (gate == TL_IMPL_GATE_OFF) return 0;
  if (TL_IMPL_LIKELY(gate == TL_IMPL_GATE_ON) && naming != TL_IMPL_NAMED_AT_RUN_TIME) {
    tl_impl_cursor* const cursor = TL_IMPL_CURSOR();
    const uint32_t id = TL_IMPL_ACQUIRE(&site->id);
    if (TL_IMPL_LIKELY(cursor && id != 0)) {
      const uint32_t level = tl_impl_try_write(cursor, TL_IMPL_CLASS_BEGIN, id);
      if (TL_IMPL_LIKELY(level != 0)) return level;
    }
  }
  return tl_impl_begin_slowly(site, naming, name);
}

// A variable for the level would draw GCC's -Wclobbered in a function that calls setjmp.
TL_IMPL_INLINE void tl_impl_end(const uint32_t* level) {
  if (*level == 0) return;
  if (TL_IMPL_LIKELY(TL_IMPL_READ_GATE() == TL_IMPL_GATE_ON)) {
    tl_impl_cursor* const cursor = TL_IMPL_CURSOR();
    if (TL_IMPL_LIKELY(cursor && tl_impl_try_write(cursor, TL_IMPL_CLASS_END, *level))) {
      return;
    }
  }
  tl_impl_end_slowly(*level);
}

TL_IMPL_INLINE void tl_impl_leave(void) {
  const uint32_t gate = TL_IMPL_READ_GATE();
  if (gate == TL_IMPL_GATE_OFF) return;
  if (TL_IMPL_LIKELY(gate == TL_IMPL_GATE_ON)) {
    tl_impl_cursor* const cursor = TL_IMPL_CURSOR();
    const uint32_t level = cursor ? cursor->depth : 0;
    if (TL_IMPL_LIKELY(level != 0 && tl_impl_try_write(cursor, TL_IMPL_CLASS_END, level))) {
      return;
    }
  }
  tl_leave();
}

#ifdef __cplusplus
extern "C++" {

struct tl_impl_scope {
  tl_impl_scope() = default;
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
TL_IMPL_INLINE void tl_impl_plot(tl_impl_name name, const Number& value, tl_unit unit,
                                 int64_t time_ns) {
  using Promoted = decltype(+value);
  if (static_cast<Promoted>(0.5) > Promoted{}) {
    tl_impl_plot_real(name, static_cast<double>(value), unit, time_ns);
  } else {
    tl_impl_plot_int(name, static_cast<int64_t>(value), unit, time_ns);
  }
}
}

#define TL_IMPL_IS_ARRAY(name) (sizeof(tl_impl_array_test(name)) == 2)
#define TL_IMPL_SCOPE(scope, begin) \
  tl_impl_scope scope;              \
  TL_IMPL_WITH_SITE((scope).level = (begin))
#define TL_IMPL_PLOT(name, value, unit, time_ns) \
  tl_impl_plot(tl_impl_name_of(name), value, unit, time_ns)

#else

#define TL_IMPL_IS_ARRAY(name) 1  // C cannot join strings at run time with an operator.
#ifdef TL_IMPL_GNU
#define TL_IMPL_SCOPE(scope, begin)                                 \
  uint32_t scope __attribute__((cleanup(tl_impl_end), unused)) = 0; \
  TL_IMPL_WITH_SITE((scope) = (begin))
#else
#define TL_IMPL_SCOPE(scope, begin) this_compiler_needs_TL_ENTER_and_TL_LEAVE_in_C
#endif
// The condition has the value's type without evaluating it, and only a real 1 / 2 is above 0.
#define TL_IMPL_PLOT(name, value, unit, time_ns)                                  \
  ((1 ? 1 : (value)) / 2 > 0                                                      \
       ? tl_impl_plot_real(tl_impl_name_of(name), (double)(value), unit, time_ns) \
       : tl_impl_plot_int(tl_impl_name_of(name), (int64_t)(value), unit, time_ns))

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

// The site has a block of its own and a fixed name: a counted name would differ between the files
// that include one inline function, and the linker would then merge different sites.
#define TL_IMPL_WITH_SITE(action)                                         \
  do {                                                                    \
    static tl_impl_site tl_impl_here = {0, __LINE__, __FILE__, __func__}; \
    action;                                                               \
  } while (0)

#define TL_IMPL_BEGIN(name) \
  tl_impl_begin(&tl_impl_here, TL_IMPL_NAMING(name), tl_impl_name_of(name))
#define TL_IMPL_BEGINF(...) tl_impl_beginf(&tl_impl_here, TL_IMPL_NAMING(__VA_ARGS__), __VA_ARGS__)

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

#endif

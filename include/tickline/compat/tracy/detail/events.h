// Zones, frames, messages and allocations, as Tracy.hpp and TracyC.h both need them.

#ifndef TICKLINE_COMPAT_TRACY_EVENTS_H
#define TICKLINE_COMPAT_TRACY_EVENTS_H

#include <limits.h>
#include <string.h>  // Programs count on it, for the strlen that so many of the macros need.

#include "switches.h"

#ifdef __cplusplus
#define TL_IMPL_TRACY_CONSTANT static constexpr
#else
#define TL_IMPL_TRACY_CONSTANT static
#endif

TL_IMPL_INLINE int tl_impl_tracy_precision(size_t bytes) {
  return bytes < INT_MAX ? TL_IMPL_CAST(int, bytes) : INT_MAX;
}

// A class that converts to a pointer would not do so as an argument of a format.
TL_IMPL_INLINE const char* tl_impl_tracy_chars(const char* text) {
  return text;
}

TL_IMPL_INLINE int tl_impl_tracy_wants_stack(int depth) {
#ifdef TRACY_NO_CALLSTACK
  return (void)depth, 0;
#else
  return depth > 0;
#endif
}

#if TL_IMPL_TRACY_RECORDS

TL_IMPL_INLINE int tl_impl_tracy_is_active(tl_zone zone) {
  return (zone.level & ~TL_IMPL_HOOKED) != 0;
}

// A null name stands for the function's.
TL_IMPL_INLINE tl_zone tl_impl_tracy_begin(tl_impl_site* site, int is_constant, const char* name,
                                           int depth) {
  const uint32_t naming = !is_constant           ? TL_IMPL_NAMED_AT_RUN_TIME
                          : name != TL_IMPL_NULL ? TL_IMPL_NAMED_BY_LITERAL
                                                 : TL_IMPL_NAMED_BY_FUNCTION;
  const tl_zone zone = {
      tl_impl_begin(site, naming, tl_impl_name_of(name != TL_IMPL_NULL ? name : site->function))};
  if (tl_impl_tracy_wants_stack(depth) && tl_impl_tracy_is_active(zone)) tl_attach_stack();
  return zone;
}

#define TL_IMPL_TRACY_BEGIN_HERE(zone, is_constant, name, depth)                                \
  static tl_impl_site tl_impl_here = {0, TracyLine, TracyFile, TracyFunction, TL_IMPL_NULL, 0}; \
  (zone) = tl_impl_tracy_begin(&tl_impl_here, is_constant, name, TL_IMPL_CAST(int, depth))

#else

TL_IMPL_INLINE int tl_impl_tracy_is_active(tl_zone zone) {
  return (void)zone, 0;
}

#define TL_IMPL_TRACY_BEGIN_HERE(zone, is_constant, name, depth) (void)(name), (void)(depth)

#endif

// A name that could change would be stuck at its first value, so it does not compile.
#define TL_IMPL_TRACY_BEGIN(zone, name, color, depth, active)              \
  TL_IMPL_TRACY_DO((void)(color); if (active) {                            \
    TL_IMPL_TRACY_CONSTANT const char* const tl_impl_constant_name = name; \
    TL_IMPL_TRACY_BEGIN_HERE(zone, 1, tl_impl_constant_name, depth);       \
  })
#define TL_IMPL_TRACY_BEGIN_TRANSIENT(zone, name, color, depth, active) \
  TL_IMPL_TRACY_DO((void)(color); if (active) { TL_IMPL_TRACY_BEGIN_HERE(zone, 0, name, depth); })

// What is said of a zone that did not begin must not reach the one around it.
// NOLINTBEGIN(bugprone-macro-parentheses): the annotation is a statement.
#define TL_IMPL_TRACY_ANNOTATE(zone, annotation) \
  TL_IMPL_TRACY_DO(if (tl_impl_tracy_is_active(zone)) annotation)
// NOLINTEND(bugprone-macro-parentheses)

TL_IMPL_INLINE void tl_impl_tracy_text(tl_zone zone, const char* text, size_t bytes) {
  (void)zone, (void)text, (void)bytes;
  TL_IMPL_TRACY_ANNOTATE(zone, TL_SUBLABEL("%.*s", tl_impl_tracy_precision(bytes), text));
}

TL_IMPL_INLINE void tl_impl_tracy_name(tl_zone zone, const char* text, size_t bytes) {
  (void)zone, (void)text, (void)bytes;
  TL_IMPL_TRACY_ANNOTATE(zone, TL_LABEL("%.*s", tl_impl_tracy_precision(bytes), text));
}

TL_IMPL_INLINE void tl_impl_tracy_value(tl_zone zone, unsigned long long value) {
  (void)zone, (void)value;
  TL_IMPL_TRACY_ANNOTATE(zone, TL_SUBLABEL("%llu", value));
}

TL_IMPL_INLINE const char* tl_impl_tracy_frame_set(const char* name) {
  return name != TL_IMPL_NULL ? name : "frame";
}

#define TL_IMPL_TRACY_FRAME(mark, name) TL_IMPL_TRACY_DO(mark(tl_impl_tracy_frame_set(name)))

#define TL_IMPL_TRACY_LOG(severity, color, depth, ...)                                     \
  TL_IMPL_TRACY_DO((void)(color); if (tl_impl_tracy_wants_stack(TL_IMPL_CAST(int, depth))) \
                       TL_MESSAGE_WITH_STACK(severity, __VA_ARGS__);                       \
                   else TL_MESSAGE_AS(severity, __VA_ARGS__))
#define TL_IMPL_TRACY_MESSAGE(text, bytes, color, depth)                                    \
  TL_IMPL_TRACY_LOG(TL_SEVERITY_INFO, color, depth, "%.*s", tl_impl_tracy_precision(bytes), \
                    tl_impl_tracy_chars(text))
#define TL_IMPL_TRACY_LITERAL(text, color, depth) \
  TL_IMPL_TRACY_LOG(TL_SEVERITY_INFO, color, depth, "%s", tl_impl_tracy_chars(text))
#define TL_IMPL_TRACY_APP_INFO(text, bytes) \
  TL_IMPL_TRACY_DO(                         \
      TL_MESSAGE("(app info)%.*s", tl_impl_tracy_precision(bytes), tl_impl_tracy_chars(text)))

#define TL_IMPL_TRACY_HEAP "heap"
#define TL_IMPL_TRACY_ALLOC(pool, address, bytes, depth) \
  TL_IMPL_TRACY_DO((void)(depth); TL_ALLOC(pool, address, bytes))
#define TL_IMPL_TRACY_FREE(pool, address, depth) \
  TL_IMPL_TRACY_DO((void)(depth); TL_FREE(pool, address))

#define TL_IMPL_TRACY_IMAGE(image, width, height, offset, flip) \
  TL_IMPL_TRACY_DO((void)(image), (void)(width), (void)(height), (void)(offset), (void)(flip))

#endif

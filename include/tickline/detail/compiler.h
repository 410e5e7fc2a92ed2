// What differs between compilers and languages. Names with TL_IMPL_ or tl_impl_ are not public.

#ifndef TICKLINE_DETAIL_COMPILER_H
#define TICKLINE_DETAIL_COMPILER_H

#ifdef __cplusplus
#define TL_IMPL_EXTERN extern "C"
#define TL_IMPL_CAST(type, value) static_cast<type>(value)
#define TL_IMPL_LOCAL inline
#define TL_IMPL_NULL nullptr
#else
#define TL_IMPL_EXTERN extern
#define TL_IMPL_CAST(type, value) ((type)(value))
#define TL_IMPL_LOCAL static inline
#define TL_IMPL_NULL ((void*)0)
#endif

#if defined(__GNUC__) || defined(__clang__)
#define TL_IMPL_GNU 1
// -finstrument-functions would report even these, in the middle of the zones that they begin.
#define TL_IMPL_ALWAYS_INLINE __attribute__((always_inline, no_instrument_function))
#define TL_IMPL_UNUSED __attribute__((unused))
#if defined(__MINGW32__) && !defined(__clang__)  // There `printf` means Microsoft's old dialect.
#define TL_IMPL_PRINTF(text, first) __attribute__((format(gnu_printf, text, first)))
#else
#define TL_IMPL_PRINTF(text, first) __attribute__((format(printf, text, first)))
#endif
#define TL_IMPL_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define TL_IMPL_ASSUME(condition) ((condition) ? (void)0 : __builtin_unreachable())
#else
#define TL_IMPL_ALWAYS_INLINE
#define TL_IMPL_UNUSED
#define TL_IMPL_PRINTF(text, first)
#define TL_IMPL_LIKELY(condition) (condition)
#define TL_IMPL_ASSUME(condition) ((void)0)
#endif

// Each executable and shared library calls its own copy of the runtime, and exports none of it.
#if defined(TL_IMPL_GNU) && !defined(_WIN32)
#define TL_IMPL_HIDDEN __attribute__((visibility("hidden")))
#else
#define TL_IMPL_HIDDEN
#endif

#ifdef __cplusplus
#define TL_IMPL_HIDDEN_TYPE TL_IMPL_HIDDEN
#else
#define TL_IMPL_HIDDEN_TYPE
#endif

#define TL_IMPL_INLINE TL_IMPL_LOCAL TL_IMPL_ALWAYS_INLINE TL_IMPL_UNUSED

#ifdef TICKLINE_DISABLE
#define TL_IMPL_API static inline TL_IMPL_ALWAYS_INLINE TL_IMPL_UNUSED
#else
#define TL_IMPL_API TL_IMPL_EXTERN TL_IMPL_HIDDEN
#endif

#endif

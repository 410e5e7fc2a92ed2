// What Tracy's and Tickline's defines make of the macros:
//
//   no TRACY_ENABLE         arguments are not compiled, since they may exist only with it
//   with TICKLINE_DISABLE   they are compiled, so that they count as used, but never run
//   TRACY_ENABLE alone      they record

#ifndef TICKLINE_COMPAT_TRACY_SWITCHES_H
#define TICKLINE_COMPAT_TRACY_SWITCHES_H

#if defined(TRACY_FIBERS) && !defined(TICKLINE_FIBERS)
#define TICKLINE_FIBERS
#endif

#include "../../../tickline.h"

#if !defined(TRACY_ENABLE)
#define TL_IMPL_TRACY_RECORDS 0
#define TL_IMPL_TRACY_DO(...) ((void)0)
#define TL_IMPL_TRACY_VALUE(value, otherwise) (otherwise)
#else
#ifdef TICKLINE_DISABLE
#define TL_IMPL_TRACY_RECORDS 0
#else
#define TL_IMPL_TRACY_RECORDS 1
#endif
#define TL_IMPL_TRACY_DO(...)    \
  do {                           \
    if (TL_IMPL_TRACY_RECORDS) { \
      __VA_ARGS__;               \
    }                            \
  } while (0)
#define TL_IMPL_TRACY_VALUE(value, otherwise) (TL_IMPL_TRACY_RECORDS ? (value) : (otherwise))
#endif

// Programs name the variables of their own zone macros with these.
#define TracyConcatIndirect(first, second) first##second
#define TracyConcat(first, second) TracyConcatIndirect(first, second)

#ifndef TRACY_CALLSTACK
#define TRACY_CALLSTACK 0
#endif
#ifndef TracyFunction
#define TracyFunction __func__  // NOLINT(bugprone-lambda-function-name)
#endif
#ifndef TracyFile
#define TracyFile __FILE__
#endif
#ifndef TracyLine
#define TracyLine __LINE__
#endif

#endif

// Copies the arguments of a printf format, as wire/format.h lays them out.

#pragma once

#include <stdarg.h>

#include "tickline/tickline.h"
#include "wire/format.h"

// How to fetch one argument. A format is parsed into these once.
typedef struct TlArgumentPlan {
  uint16_t type;      // A TlArgumentType.
  int16_t precision;  // Of a string, which then need not be terminated.
} TlArgumentPlan;

typedef struct TlArguments {
  uint32_t count;
  uint32_t total_words;
  uint32_t wide_strings;  // A bit for each argument.
  uint64_t words[kTlMaxArguments];
  const void* strings[kTlMaxArguments];  // Null for other arguments.
} TlArguments;

// Returns the number of arguments, at most kTlMaxArguments.
uint32_t tl_rt_plan_arguments(tl_impl_name format, TlArgumentPlan* plan);
void tl_rt_fetch_arguments(const TlArgumentPlan* plan, uint32_t count, va_list* list,
                           TlArguments* arguments);
// Writes `total_words` words.
void tl_rt_write_arguments(const TlArguments* arguments, uint64_t* words);

// From a function's address to its site.

#pragma once

#include <stdint.h>

#include "preload/core/start.h"

typedef struct FunctionSite {
  const void* function;
  uint32_t id;  // 0 while it has to be defined.
} FunctionSite;

enum { kFunctionSites = 1 << 18 };

extern __attribute__((visibility("hidden"))) FunctionSite function_sites[kFunctionSites];

// Neighbours in the code are neighbours here, and so share pages and cache lines.
static inline FunctionSite* first_site_for(const void* function) {
  return &function_sites[((uintptr_t)function >> 4) % kFunctionSites];
}

// 0 if it is in no module.
uint32_t site_of_function(const void* function, tl_impl_group* group);
void forget_function_sites(void);

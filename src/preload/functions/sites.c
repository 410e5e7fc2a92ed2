#include "preload/functions/sites.h"

#include "preload/core/modules.h"

// Past this many others, a function is looked up by its module's path at each call.
enum { kMaxProbes = 64 };

FunctionSite function_sites[kFunctionSites];
static bool has_any_site;

static FunctionSite* claim_site(const void* function) {
  const size_t first = (size_t)(first_site_for(function) - function_sites);
  for (size_t probe = 0; probe < kMaxProbes; ++probe) {
    FunctionSite* site = &function_sites[(first + probe) % kFunctionSites];
    const void* owner = __atomic_load_n(&site->function, __ATOMIC_RELAXED);
    if (owner == function ||
        (owner == NULL && (__atomic_compare_exchange_n(&site->function, &owner, function, false,
                                                       __ATOMIC_RELAXED, __ATOMIC_RELAXED) ||
                           owner == function))) {
      return site;
    }
  }
  return NULL;
}

static uint32_t define_function(tl_impl_address place, const void* group) {
  return tl_impl_define_function_at(place, (tl_impl_group*)group);
}

uint32_t site_of_function(const void* function, tl_impl_group* group) {
  FunctionSite* site = claim_site(function);
  uint32_t id = site != NULL ? __atomic_load_n(&site->id, __ATOMIC_ACQUIRE) : 0;
  if (id != 0) return id;
  __atomic_store_n(&has_any_site, true, __ATOMIC_RELAXED);
  id = define_at(function, define_function, group);
  if (site != NULL) __atomic_store_n(&site->id, id, __ATOMIC_RELEASE);
  return id;
}

// Those that are still there get the same ids again.
void forget_function_sites(void) {
  if (!__atomic_load_n(&has_any_site, __ATOMIC_RELAXED)) return;
  for (FunctionSite* site = function_sites; site != function_sites + kFunctionSites; ++site) {
    if (__atomic_load_n(&site->id, __ATOMIC_RELAXED) != 0)
      __atomic_store_n(&site->id, 0, __ATOMIC_RELAXED);
  }
}

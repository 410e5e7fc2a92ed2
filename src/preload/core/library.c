#include "preload/core/library.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

#include "preload/core/modules.h"

static const uintptr_t kEveryCaller = UINTPTR_MAX;

// Never freed, since another thread may be using it. One that is right again is used again.
struct Binding {
  Binding* next;
  uintptr_t caller;  // The bias of its module.
  uint32_t generation;
  void* functions[];
};

// Null if the lookup would only lead back to a wrapper.
static void* find_function(void* scope, const char* name) {
  void* function = dlsym(scope, name);
  Module home, own;
  const bool is_own = function != NULL && find_module(function, &home) &&
                      find_module(&kEveryCaller, &own) && home.bias == own.bias;
  return is_own ? NULL : function;
}

// Null unless the module or one that it depends on has the library.
static void* open_scope(const Library* library, const char* module) {
  void* scope = module[0] != '\0' ? dlopen(module, RTLD_LAZY | RTLD_NOLOAD) : NULL;
  if (scope == NULL || find_function(scope, library->names[0]) != NULL) return scope;
  close_module(scope);
  return NULL;
}

typedef struct NthModule {
  size_t to_skip;
  char name[PATH_MAX];
} NthModule;

static int copy_nth_name(struct dl_phdr_info* module, size_t size, void* wanted_pointer) {
  (void)size;
  NthModule* wanted = wanted_pointer;
  if (wanted->to_skip-- != 0) return 0;
  strncpy(wanted->name, module->dlpi_name, sizeof wanted->name - 1);
  return 1;
}

// After a tail call, the return address is not in the module that called.
__attribute__((noinline)) static void* open_any_scope(const Library* library) {
  void* scope = NULL;
  for (size_t index = 0; scope == NULL; ++index) {
    NthModule module = {.to_skip = index};
    if (dl_iterate_phdr(copy_nth_name, &module) == 0) break;
    scope = open_scope(library, module.name);
  }
  return scope;
}

static Binding* look_up(const Library* library, const Module* caller) {
  Binding* binding = calloc(1, sizeof *binding + library->count * sizeof(void*));
  if (binding == NULL) abort();  // There is no way left to reach the original.
  const bool is_global = find_function(RTLD_NEXT, library->names[0]) != NULL;
  const bool is_for_all = is_global && !library->comes_in_flavours;
  void* scope = is_for_all ? NULL : open_scope(library, caller->name);
  if (scope == NULL && !is_global) scope = open_any_scope(library);
  for (size_t index = 0; index < library->count; ++index) {
    void* function = find_function(scope != NULL ? scope : RTLD_NEXT, library->names[index]);
    binding->functions[index] = function != NULL ? function : library->absent;
  }
  binding->caller = is_for_all ? kEveryCaller : caller->bias;
  if (scope != NULL) close_module(scope);
  dlerror();
  return binding;
}

static Binding* add_binding(Library* library, const Module* caller, uint32_t generation) {
  const int saved_errno = errno;
  Binding* added = look_up(library, caller);
  // The library may still be loaded later.
  added->generation = added->functions[0] != library->absent ? generation : generation - 1;
  Binding* same = added->next = __atomic_load_n(&library->bindings, __ATOMIC_ACQUIRE);
  while (same != NULL &&
         (same->caller != added->caller || memcmp((void*)same->functions, (void*)added->functions,
                                                  library->count * sizeof(void*)) != 0)) {
    same = same->next;
  }
  if (same != NULL) {
    __atomic_store_n(&same->generation, added->generation, __ATOMIC_RELAXED);
    free(added);
    added = same;
  } else {
    while (!__atomic_compare_exchange_n(&library->bindings, &added->next, added, true,
                                        __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) {
    }
  }
  errno = saved_errno;
  return added;
}

static Binding* find_binding(const Library* library, uintptr_t caller, uint32_t generation) {
  Binding* binding = __atomic_load_n(&library->bindings, __ATOMIC_ACQUIRE);
  while (binding != NULL && (binding->caller != caller ||
                             __atomic_load_n(&binding->generation, __ATOMIC_RELAXED) != generation))
    binding = binding->next;
  return binding;
}

const void* bind_library(Library* library, const void* caller) {
  const uint32_t generation = module_generation();
  Binding* binding = find_binding(library, kEveryCaller, generation);
  if (binding == NULL) {
    Module module = {0, ""};
    find_module(caller, &module);
    binding = find_binding(library, module.bias, generation);
    if (binding == NULL) binding = add_binding(library, &module, generation);
  }
  return (const void*)binding->functions;
}

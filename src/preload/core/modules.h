// The executable and the shared libraries of the process.

#pragma once

#include <stdbool.h>

#include "tickline/detail/automatic.h"

typedef struct Module {
  uintptr_t bias;    // Between an address in memory and the same in its file.
  const char* name;  // As the loader knows it: empty for the executable, and perhaps relative.
} Module;

void start_modules(void);

// From glibc 2.35 on it takes no lock.
bool find_module(const void* address, Module* module);
// Gives `define` the place of an address. Returns its result, or 0 if it lies in no module.
uint32_t define_at(const void* address, uint32_t (*define)(tl_impl_address place, const void* user),
                   const void* user);

// Grows when a library may have been unloaded, and another may take its addresses.
uint32_t module_generation(void);
// Past the wrapper: for a handle that only raised a count.
void close_module(void* handle);

// The originals of a library that a program may load late, privately, or twice.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "preload/core/wrap.h"

typedef struct Binding Binding;

typedef struct Library {
  const char* const* names;  // The first is in every version of it.
  size_t count;
  void* absent;  // Stands for each function that is not there. It may be null.
  // Its builds have their own symbol versions, so each caller gets the one that it was linked with.
  bool comes_in_flavours;
  Binding* bindings;
} Library;

// The functions that the caller would have reached, in the order of their names. They stay.
const void* bind_library(Library* library, const void* caller);

// A `list` applies its argument to the name of each function.
#define LIBRARY_FIELD(name) __typeof__ (&(name))(name);
#define LIBRARY_NAME(name) #name,
// Defines `getter(caller)`. The type is a struct of list(LIBRARY_FIELD).
#define LIBRARY(Type, getter, list, absent_function, has_flavours)                              \
  static const Type* getter(const void* caller) {                                               \
    static const char* const kNames[] = {list(LIBRARY_NAME)};                                   \
    static Library library = {kNames, sizeof kNames / sizeof *kNames, (void*)(absent_function), \
                              has_flavours, NULL};                                              \
    return bind_library(&library, caller);                                                      \
  }

// How a function of libc is replaced, and the original reached.

#pragma once

#include <stddef.h>

#define EXPORTED __attribute__((visibility("default")))
#define CLEANUP(function) __attribute__((cleanup(function)))
// Only in the wrapper itself.
#define CALLER __builtin_return_address(0)
#define OWN_FRAME ((const StackFrame*)__builtin_frame_address(0))

// What a frame pointer points to.
typedef struct StackFrame {
  const struct StackFrame* outer;  // Anything, if the caller keeps no frame pointer.
  const char* return_address;
} StackFrame;

typedef struct Original {
  void* address;
  const char* name;
  const char* version;  // Null for the default one.
} Original;

// If libc has no such function, the result fails with ENOSYS.
void* find_original(Original* original);
// Looking up takes the loader's lock, which a signal handler must not.
void find_all_originals(void);

static inline void* address_of_original(Original* original) {
  void* known = __atomic_load_n(&original->address, __ATOMIC_RELAXED);
  return __builtin_expect(known != NULL, 1) ? known : find_original(original);
}

#define DECLARE_ORIGINAL_OF_VERSION(name, version)                                      \
  static Original original_##name = {NULL, #name, version};                             \
  __attribute__((section("tickline_originals"), used)) static Original* listed_##name = \
      &original_##name
#define DECLARE_ORIGINAL(name) DECLARE_ORIGINAL_OF_VERSION(name, NULL)
#define ORIGINAL(name) ((__typeof__(&(name)))address_of_original(&original_##name))

// Followed by the body.
#define WRAPPER(type, name, ...) \
  DECLARE_ORIGINAL(name);        \
  EXPORTED type name(__VA_ARGS__)

// Shared by the files for Windows.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <windows.h>

#include "context/system_function_windows.h"

// Zeros from the system's heap, which outlives each module's C runtime.
static inline void* tl_rt_allocate(size_t bytes) {
  return HeapAlloc(GetProcessHeap(), HEAP_ZERO_MEMORY, bytes);
}

// It keeps the thread's last error.
static inline void tl_rt_free(void* memory) {
  const DWORD error = GetLastError();
  if (memory != NULL) HeapFree(GetProcessHeap(), 0, memory);
  SetLastError(error);
}

static inline int64_t tl_rt_unix_ns_of(FILETIME time) {
  const int64_t units_before_1970 = 116444736000000000;
  const uint64_t units = (uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime;
  return (int64_t)((units - units_before_1970) * 100);
}

// From UTF-8, for tl_rt_free. Null, with the last error set, if it is not UTF-8.
wchar_t* tl_rt_widen(const char* text);
// The same, but from the root and in the form that may be longer than MAX_PATH.
wchar_t* tl_rt_widen_path(const char* path);
// To UTF-8, without a terminator. Returns the number of bytes, which is cut between characters.
size_t tl_rt_narrow(const wchar_t* text, size_t units, char* buffer, size_t capacity_bytes);
// The tools take a name from after a path's last slash.
void tl_rt_use_slashes(char* path, size_t bytes);

// The `inode` of a TlDescriptor says what it is.
enum { kTlSocketDescriptor = 1, kTlFileDescriptor, kTlFolderDescriptor };

bool tl_rt_is_executable(void);
bool tl_rt_executable_has_copy(void);
// Each module calls it once, as it loads.
void tl_rt_watch_exits_of_module(void);
// Calls the function of tl_rt_at_exit, once.
void tl_rt_end_process(void);
// Whether ExitProcess has ended all other threads, wherever they were.
bool tl_rt_other_threads_are_gone(void);

#ifdef __clang__

#define TL_THREAD_LOCAL __thread
#define TL_OF_THIS_THREAD(variable) (&(variable))

#else

// GCC only emulates __thread here: it allocates in a thread's first event, and frees before the
// last. So these go into the image's own template, as a compiler with native support would do.
#define TL_THREAD_LOCAL __attribute__((section(".tls$")))
#define TL_OF_THIS_THREAD(variable) ((__typeof__(&(variable)))tl_rt_of_this_thread(&(variable)))

extern const IMAGE_TLS_DIRECTORY _tls_used;
extern ULONG _tls_index;

static inline void* tl_rt_of_this_thread(const void* variable) {
  char** blocks;
#ifdef _WIN64
  __asm__ __volatile__("mov{q %%gs:0x58, %0| %0, gs:[0x58]}" : "=r"(blocks));
#else
  __asm__ __volatile__("mov{l %%fs:0x2c, %0| %0, fs:[0x2c]}" : "=r"(blocks));
#endif
  return blocks[_tls_index] + ((uintptr_t)variable - (uintptr_t)_tls_used.StartAddressOfRawData);
}

#endif

// The few calls that the test programs need of each system.

#pragma once

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition) ((condition) ? (void)0 : fail(__LINE__, #condition))

static inline void fail(int line, const char* condition) {
  fprintf(stderr, "line %d: not %s\n", line, condition);
  _Exit(1);
}

typedef void (*Function)(void);

#ifdef _WIN32

#include <windows.h>

typedef HANDLE Thread;

static inline int64_t system_ns(void) {
  LARGE_INTEGER now, hz;
  QueryPerformanceCounter(&now);
  QueryPerformanceFrequency(&hz);
  return (int64_t)((long double)now.QuadPart * 1e9 / (long double)hz.QuadPart);
}

static inline DWORD WINAPI call(void* function) {
  ((Function)function)();
  return 0;
}

static inline Thread start_thread(Function function) {
  return CreateThread(NULL, 0, call, (void*)function, 0, NULL);
}

static inline void join_thread(Thread thread) {
  CHECK(WaitForSingleObject(thread, INFINITE) == WAIT_OBJECT_0 && CloseHandle(thread));
}

static inline void* load_plugin(const char* path) {
  return LoadLibraryA(path);
}

static inline Function find_function(void* plugin, const char* name) {
  return (Function)GetProcAddress((HMODULE)plugin, name);
}

static inline void unload_plugin(void* plugin) {
  CHECK(FreeLibrary((HMODULE)plugin));
}

static inline int is_loaded(const char* path) {
  return GetModuleHandleA(path) != NULL;
}

#else

#include <dlfcn.h>
#include <pthread.h>
#include <time.h>
#include <unistd.h>

typedef pthread_t Thread;

static inline int64_t system_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static inline void* call(void* function) {
  ((Function)function)();
  return NULL;
}

static inline Thread start_thread(Function function) {
  Thread thread;
  CHECK(pthread_create(&thread, NULL, call, (void*)function) == 0);
  return thread;
}

static inline void join_thread(Thread thread) {
  CHECK(pthread_join(thread, NULL) == 0);
}

static inline void* load_plugin(const char* path) {
  return dlopen(path, RTLD_NOW | RTLD_LOCAL);
}

static inline Function find_function(void* plugin, const char* name) {
  return (Function)dlsym(plugin, name);
}

static inline void unload_plugin(void* plugin) {
  CHECK(dlclose(plugin) == 0);
}

static inline int is_loaded(const char* path) {
  void* plugin = dlopen(path, RTLD_NOW | RTLD_NOLOAD);
  return plugin != NULL && dlclose(plugin) == 0;
}

#endif

// Loads it, calls its plugin_work, and unloads it.
static inline void use_plugin(const char* path) {
  void* plugin = load_plugin(path);
  CHECK(plugin != NULL);
  CHECK(find_function(plugin, "tl_impl_begin_slowly") == NULL);
  find_function(plugin, "plugin_work")();
  unload_plugin(plugin);
}

// Far more than a small buffer has chunks, so each must give its own back.
static inline void churn_threads(Function work, Function flush) {
  for (int thread = 1; thread <= 100; ++thread) {
    join_thread(start_thread(work));
    if (thread % 5 == 0) flush();
  }
}

// What the runtime needs from an operating system. Nothing here is a cancellation point.
// Sockets and files are in platform_io.h. cmake/Platform.cmake says which files serve which system.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The program's tl_own_clock_ns() if it is in use, else the system's clock.
int64_t tl_rt_monotonic_ns(void);
// Names the clock of tl_rt_monotonic_ns() on every machine: see Clock::identity. It is new after a
// suspend, and never 0. It needs no recorder, and costs two reads of a clock.
uint64_t tl_rt_clock_identity(void);
// For timeouts, which a program's own clock must not bend. It stands still in a suspend.
int64_t tl_rt_system_ns(void);
int64_t tl_rt_unix_ns(void);
// Whether tl_impl_read_counter() runs at one rate, and agrees between cores.
bool tl_rt_counter_is_trusted(void);

uint64_t tl_rt_process_id(void);
uint64_t tl_rt_thread_id(void);
// It is detached, and gets no signals. A `stack_bytes` of 0 is the system's default.
bool tl_rt_start_thread(void* (*function)(void*), const char* name, size_t stack_bytes);
// Call it on the thread that starts the one that asks tl_rt_is_last_thread().
void tl_rt_watch_for_last_thread(void);
// Whether all other threads have ended, the main one by pthread_exit().
bool tl_rt_is_last_thread(void);
void tl_rt_sleep(int32_t duration_ns);

// Only the owner calls these. A thread that has given a value calls the function with it as it
// ends, and once more, after other destructors, if the function gives it again.
bool tl_rt_watch_thread_exits(void (*function)(void* value));
void tl_rt_ignore_thread_exits(void);
void tl_rt_watch_this_thread(void* value);
// Runs after the program's own destructors and exit handlers. It replaces the last function.
void tl_rt_at_exit(void (*function)(void));
// The first may be null.
void tl_rt_at_fork(void (*before)(void), void (*after_in_child)(void));
// The second runs in both processes.
void tl_rt_around_fork(void (*before)(void), void (*after)(void));

// All zeros is a free mutex, and a condition that nobody awaits.
typedef struct TlMutex {
  uint64_t system_form[8];
} TlMutex;

typedef struct TlCondition {
  uint64_t system_form[8];
} TlCondition;

void tl_rt_lock(TlMutex* mutex);
bool tl_rt_lock_within(TlMutex* mutex, int64_t duration_ns);
void tl_rt_unlock(TlMutex* mutex);
void tl_rt_await(TlCondition* condition, TlMutex* mutex);
void tl_rt_wake_all(TlCondition* condition);

typedef struct TlCallerState {
  int error;
  int system_form;
} TlCallerState;

// Between these two, a thread of the program keeps its error number and cannot be cancelled.
TlCallerState tl_rt_shield_caller(void);
void tl_rt_restore_caller(TlCallerState caller);

// Whether the code that runs with the stack pointer `now` is a signal handler that interrupted the
// code with the stack pointer `then`. If not, that code was left by siglongjmp.
bool tl_rt_interrupts(uintptr_t now, uintptr_t then);

// A page of zeros that a forked child sees as zeros again. Null if there is no memory.
void* tl_rt_map_page_wiped_by_fork(void);

// Private zeros that take no memory until they are written. Null if there are no addresses.
void* tl_rt_map_zeros(size_t bytes);
void tl_rt_unmap(void* memory, size_t bytes);
// The whole pages among these bytes take no memory again. Each keeps its bytes or becomes zeros.
void tl_rt_give_back(void* memory, size_t bytes);

// Empty if it is not set. A setuid program has none: it must not hand its data to whoever started
// it.
const char* tl_rt_variable(const char* name);
// The path from the root. Returns false if that does not fit, or is not known.
bool tl_rt_full_path(const char* path, char* buffer, size_t capacity_bytes);

// Prints "tickline: what: cause" on stderr.
void tl_rt_complain(const char* what, const char* cause);
// At most 256 bytes. Returns false if the system has none to give now.
bool tl_rt_fill_random(void* bytes, size_t count);
uint64_t tl_rt_random_number(void);
// Returns the number of bytes, without a terminator.
size_t tl_rt_read_host_name(char* buffer, size_t capacity_bytes);
// Each word ends in a NUL. Returns the number of bytes, which is cut to fit.
size_t tl_rt_read_command_line(char* buffer, size_t capacity_bytes);
// A number that changes with exec.
uint64_t tl_rt_image_id(void);

typedef struct TlOnce {
  uint64_t state;  // Zero at first.
} TlOnce;

// Runs the function once, with signals blocked and errno kept; other threads wait for it. Returns
// false to a call from inside the function, as from an instrumented malloc.
bool tl_rt_run_once(TlOnce* once, void (*function)(void));

// What the runtime needs from an operating system. Nothing here is a cancellation point.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The program's tl_own_clock_ns() if it is in use, else the system's clock.
int64_t tl_rt_monotonic_ns(void);
// Names the clock of tl_rt_monotonic_ns() on every machine: see Clock::identity. It is new after a
// suspend, and never 0. It needs no recorder, and costs two reads of a clock.
uint64_t tl_rt_clock_identity(void);
// For timeouts, which a program's own clock must not bend.
int64_t tl_rt_system_ns(void);
int64_t tl_rt_unix_ns(void);
// Whether tl_impl_read_counter() runs at one rate, and agrees between cores.
bool tl_rt_counter_is_trusted(void);

uint64_t tl_rt_thread_id(void);
void tl_rt_sleep(int32_t duration_ns);

// Whether the code that runs with the stack pointer `now` is a signal handler that interrupted the
// code with the stack pointer `then`. If not, that code was left by siglongjmp.
bool tl_rt_interrupts(uintptr_t now, uintptr_t then);

// A page of zeros that a forked child sees as zeros again. Null if there is no memory.
void* tl_rt_map_page_wiped_by_fork(void);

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

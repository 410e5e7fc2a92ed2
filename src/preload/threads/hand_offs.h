// A thread that sleeps with no transaction of its own takes that of the thread that wakes it.
//
// A busy worker takes its next job without sleeping, and nothing tells which job that is. It then
// has no transaction rather than a wrong one.

#pragma once

#include "preload/threads/watched.h"

// The mutex of the queue at which the thread was last idle, or null.
extern __attribute__((visibility("hidden"))) __thread const void* job_queue_mutex;

void start_hand_offs(void);
// False for the conditions of an interpreter's lock, which pass on a turn and no job.
bool may_hand_off(const void* object);

// Whether the thread is about to wait for work, and so has left its last job's transaction.
bool become_idle(void);
void add_idle_waiter(Watched* slot);
// The mutex may be null.
void remove_idle_waiter(Watched* slot, const void* mutex);

// Just before a watched condition or semaphore is signalled.
void offer_context(Watched* slot, int waiters);

// Just before job_queue_mutex is unlocked.
void note_job_queue_visited(void);
// Before taking from a semaphore without waiting.
void note_job_taken(const Watched* slot);

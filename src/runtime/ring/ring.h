// A ring is an outbox that forgets its oldest packets instead of delivering them. A trigger writes
// what it holds to a spool file, which then follows the outbox for a while. The packets stay, so
// the next file has its whole stretch too.

#pragma once

#include "runtime/platform/platform_io.h"
#include "runtime/remote/drain.h"
#include "wire/trigger_records.h"

// These are part of the sender's work, under its lock.

void tl_rt_start_ring(void);
// Drains, and starts a save if that has shown a trigger.
TlDrained tl_rt_drain_into_ring(void);
// Writes what is to be saved, and forgets what is too old or too much.
TlIoResult tl_rt_deliver_ring(void);
// Ends a save that is under way.
TlIoResult tl_rt_finish_save(void);

// Any thread calls these, also in a signal handler.

// Records a crash or the exit, unless nothing is recorded.
void tl_rt_trigger_ring(TlTriggerKind kind, const char* text);
// For a trigger whose record found no room. It still saves.
void tl_rt_note_lost_trigger(TlTriggerKind kind);
// Waits a few seconds at most for the sender to have saved the ring.
void tl_rt_save_for_crash(const char* cause);

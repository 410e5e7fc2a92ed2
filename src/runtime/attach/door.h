// The program's side of wire/attach.h: a socket, and a thread that waits at it.

#pragma once

#include "runtime/transport/transport.h"

// Null if this process can be attached to, else the reason.
const char* tl_rt_why_not_attachable(void);
// Makes the socket, and the segment as tl_rt_attach() does. Returns false if it cannot.
bool tl_rt_prepare_door(const TlSettings* settings, uint64_t least_arena_bytes,
                        void (*fill)(const TlSegment* segment), TlSegment* segment);
// Starts the thread.
bool tl_rt_open_door(void);
// Closes the descriptors, as in a forked child.
void tl_rt_forget_door(void);

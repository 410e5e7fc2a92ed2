// Follows the requests and the replies on a server's socket. It only looks: no byte is changed.

#pragma once

#include <sys/uio.h>

#include "preload/files/descriptors.h"

// A null base stands for bytes that cannot be seen.
typedef struct Buffers {
  const struct iovec* parts;
  size_t count;
} Buffers;

// After a read. On a new socket it decides the descriptor's kind.
void take_request_bytes(int fd, Descriptor* descriptor, Buffers buffers, size_t bytes);
// Before a write. If that would finish a reply, its step ends now: the client may have the reply,
// and be done, before the write returns.
void foresee_reply_bytes(Descriptor* descriptor, Buffers buffers);
// After it, with what was written.
void take_reply_bytes(Descriptor* descriptor, Buffers buffers, size_t bytes);
// Returns false in a child that only inherited it, and may share its parent's memory.
bool end_connection(Connection* connection);

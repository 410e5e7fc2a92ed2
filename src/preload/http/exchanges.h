// The requests of one connection that await their replies, oldest first.

#pragma once

#include "preload/core/loan.h"
#include "preload/http/attributes.h"
#include "preload/http/stream.h"

enum { kMaxPipelined = 32, kStoredHeaderBytes = 8192 };

typedef struct Exchange {
  uint64_t open_step;  // 0 once it has ended, or if it is not recorded.
  bool is_head;
  bool is_tunnel;
  tl_context context;
  tl_serve serve;
} Exchange;

// What is gathered of a request before its step can begin.
typedef struct RequestHead {
  uint32_t traceparents;
  uint32_t header_bytes;
  uint32_t body_bytes;
  char traceparent[128];
  char tracestate[kHttpLineBytes];
  char start_line[kHttpLineBytes];
  char headers[kStoredHeaderBytes];  // Each ends in a NUL.
  char body[kStoredBodyBytes];
} RequestHead;

typedef struct Exchanges {
  uint32_t first;
  uint32_t count;
  int64_t sent_body_bytes;
  RequestHead head;
  Exchange ring[kMaxPipelined];
} Exchanges;

// Null if there are not so many.
Exchange* nth_exchange(Exchanges* exchanges, uint32_t index);

void note_start_line(Exchanges* exchanges, const HttpStream* requests);
void note_header(Exchanges* exchanges, const HttpStream* requests);
// Returns false if too many are open.
bool begin_exchange(Exchanges* exchanges, int fd);
void note_body(Exchanges* exchanges, Piece bytes);
void note_request_end(Exchanges* exchanges);

// A second time it does nothing. The error may be null.
void end_step_of(Exchanges* exchanges, Exchange* exchange, const HttpStream* replies,
                 const char* error);
void remove_oldest_exchange(Exchanges* exchanges);
// The thread has turned to this connection.
void work_for_oldest_exchange(Exchanges* exchanges);

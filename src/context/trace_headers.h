// The HTTP headers that carry a transaction: W3C traceparent and tracestate, and the reply's
// clock header. docs/http-tracing.md has the formats. Nothing that is read is trusted.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Each counts the final NUL.
enum {
  kTlTraceparentBytes = 56,
  kTlOtherVendorsBytes = 513,  // What W3C asks everybody to pass on.
  kTlTracestateBytes = 640,
  kTlClockHeaderBytes = 64,
};

typedef struct TlTraceparent {
  uint64_t trace_high;
  uint64_t trace_low;
  uint64_t parent;
  uint8_t flags;
} TlTraceparent;

// Our entry in tracestate. A field is 0 if it is not known.
typedef struct TlRequestNote {
  // The low half of the request's id. If traceparent has another, a third party passed this on.
  uint32_t request_tag;
  uint32_t age_us;        // Since the user's action, when the request was sent.
  uint32_t age_error_us;  // At least 1 if the action is known.
  uint32_t round_trip_us;
  uint32_t transaction_hash;
  uint32_t device_hash;
  uint32_t network_hash;
  // When it was sent by the server's clock, if the sender has fitted that: the low halves of the
  // clock's identity and of its time.
  uint32_t clock_tag;
  uint32_t sent_us;
  uint32_t clock_error_us;
} TlRequestNote;

typedef struct TlReplyStamp {
  uint32_t request_tag;  // Tells a cached reply from a fresh one. 0 for a probe.
  uint64_t clock;
  int64_t received_ns;
  int64_t answered_ns;
} TlReplyStamp;

// The readers take null for a missing header, and return false for one that is malformed.
bool tl_read_traceparent(const char* text, TlTraceparent* parent);
void tl_write_traceparent(const TlTraceparent* parent, char* text);

// Returns whether it has a note. `others` gets the well-formed entries of other vendors that fit.
bool tl_read_tracestate(const char* text, TlRequestNote* note, char* others);
void tl_write_tracestate(const TlRequestNote* note, const char* others, char* text);

bool tl_read_clock_header(const char* text, TlReplyStamp* stamp);
void tl_write_clock_header(const TlReplyStamp* stamp, char* text);

#ifdef __cplusplus
}
#endif

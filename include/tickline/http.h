// Transactions over HTTP, for any library. integrations/ has libcurl and cpp-httplib ready made.
// All of it works with or without a recorder. A missing header is null; a malformed one is ignored.

#ifndef TICKLINE_HTTP_H
#define TICKLINE_HTTP_H

#include "transactions.h"

#define TL_CLOCK_HEADER "Tickline-Clock"
// A clock probe is an OPTIONS request for this path.
#define TL_PROBE_PATH "/.well-known/tickline"

enum { TL_TRACEPARENT_BYTES = 56, TL_TRACESTATE_BYTES = 640, TL_CLOCK_HEADER_BYTES = 64 };

typedef enum tl_radio_state { TL_RADIO_IDLE = 0, TL_RADIO_ACTIVE = 1 } tl_radio_state;

// An idle link is never woken for a probe. A request that finds it idle spends the time until it is
// active on `radio`. Until the first call, it counts as active.
TL_IMPL_API void tl_radio(tl_radio_state state);

typedef struct tl_request {
  // The values of the two headers, set by tl_request_sending. Send none that is empty.
  char traceparent[TL_TRACEPARENT_BYTES];
  char tracestate[TL_TRACESTATE_BYTES];
  // The rest is the library's own.
  tl_context context;
  tl_step step;
  int64_t begin_ns;
  int64_t sent_ns;
  int64_t connected_ns;
  uint64_t clock;
  uint32_t server;
  uint16_t found_radio_idle;
  uint16_t is_async;
} tl_request;

// What is not known stays 0.
typedef struct tl_reply {
  int status;                // 0 if none came. That, and 500 and above, make the step an error.
  const char* error;         // Why it failed.
  const char* clock_header;  // The value of TL_CLOCK_HEADER.
  int64_t body_bytes;
  int64_t receiving_ns;  // How long ago its first byte came. Too little is safe, too much is not.
  // These two came one after the other, up to the first tl_request_sending.
  int64_t dns_ns;
  int64_t connect_ns;
} tl_reply;

// For a request that the current step waits for. Outside a transaction it starts one.
TL_IMPL_API void tl_request_begin(tl_request* request, const char* name);
// For one that goes on while the current step does other things, or ends. The time until it gets
// its turn counts as `queue`.
TL_IMPL_API void tl_request_begin_async(tl_request* request, const char* name);
// As late as the headers can be set: best when the connection is ready. The server is any text
// that stays the same for it, such as its host and port.
TL_IMPL_API void tl_request_sending(tl_request* request, const char* server);
// On any thread. Returns the context for the work that goes on from the reply; see tl_resume.
TL_IMPL_API tl_context tl_request_end(tl_request* request, const tl_reply* reply);

// Whether to probe the server now. A yes uses up one of the few that are allowed.
TL_IMPL_API int tl_probe_is_due(const char* server);
// Just before a probe is sent. Pass the result on with the reply's TL_CLOCK_HEADER.
TL_IMPL_API int64_t tl_probe_sending(void);
TL_IMPL_API void tl_probe_answered(const char* server, int64_t sent_ns, const char* clock_header);

typedef struct tl_serve {
  // The request's tracestate without our entry, set by tl_serve_begin. It may be empty.
  char tracestate[TL_TRACESTATE_BYTES];
  // For the reply, set by tl_serve_end. It is empty unless the caller uses Tickline.
  char clock_header[TL_CLOCK_HEADER_BYTES];
  tl_step step;  // To answer on another thread, give it to tl_step_detach.
  // The rest is the library's own.
  int64_t received_ns;
  uint32_t serving;
  uint32_t request_tag;
  uint32_t stamps_reply;
} tl_serve;

// The step is current until tl_serve_end. Without a traceparent it starts a transaction.
// `connection_bytes` counts the bodies of the earlier replies on this connection.
TL_IMPL_API void tl_serve_begin(tl_serve* serve, const char* name, const char* traceparent,
                                const char* tracestate, int64_t connection_bytes);
// Just before the reply is sent. A status of 500 and above makes the step an error.
TL_IMPL_API void tl_serve_end(tl_serve* serve, int status, int64_t body_bytes);
// Writes the TL_CLOCK_HEADER of the reply to a probe.
TL_IMPL_API void tl_answer_probe(char clock_header[TL_CLOCK_HEADER_BYTES]);

#ifdef TICKLINE_DISABLE
#include "detail/disabled_http.h"
#endif

#endif

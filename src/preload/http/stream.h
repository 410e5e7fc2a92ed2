// Finds the messages in one direction of an HTTP/1.x connection, however its bytes are cut. It
// keeps one line and no body.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum HttpEvent {
  kHttpNeedsBytes,
  kHttpStartLine,  // It is in `line`, as is a header.
  kHttpHeader,
  kHttpHeadEnd,
  kHttpBodyBytes,  // Those that this call took.
  kHttpMessageEnd,
  kHttpLost,  // These are no HTTP messages. It stays so.
} HttpEvent;

enum { kHttpLineBytes = 2048 };

// All zeros but `is_reply` is the start of a connection.
typedef struct HttpStream {
  bool is_reply;
  bool is_chunked;
  bool has_length;
  bool line_is_over;
  uint32_t state;
  int status;
  uint32_t line_bytes;
  uint64_t bytes_left;
  uint64_t body_bytes;
  char line[kHttpLineBytes];  // Cut to fit, without its line break, and terminated.
} HttpStream;

// Null bytes stand for some that cannot be seen, which only a body may have.
typedef struct HttpBytes {
  const char* next;
  size_t count;
} HttpBytes;

// Takes bytes up to the next event.
HttpEvent next_http_event(HttpStream* stream, HttpBytes* bytes);
// After kHttpHeadEnd, for the reply to a HEAD request.
void skip_http_body(HttpStream* stream);
// Whether the stream is in a body that ends with the connection.
bool http_body_is_open_ended(const HttpStream* stream);

// The value if the line is a header of this lower-case name, else null.
const char* http_header_value(const char* line, const char* name);

#ifdef __cplusplus
}
#endif

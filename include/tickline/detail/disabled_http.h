// The functions of http.h under TICKLINE_DISABLE.

#ifndef TICKLINE_DETAIL_DISABLED_HTTP_H
#define TICKLINE_DETAIL_DISABLED_HTTP_H

#include <string.h>

TL_IMPL_API void tl_radio(tl_radio_state state) {
  (void)state;
}
TL_IMPL_API void tl_request_begin(tl_request* request, const char* name) {
  (void)name;
  memset(request, 0, sizeof *request);
}
TL_IMPL_API void tl_request_begin_async(tl_request* request, const char* name) {
  tl_request_begin(request, name);
}
TL_IMPL_API void tl_request_sending(tl_request* request, const char* server) {
  (void)request, (void)server;
}
TL_IMPL_API tl_context tl_request_end(tl_request* request, const tl_reply* reply) {
  (void)reply;
  return request->context;
}
TL_IMPL_API int tl_probe_is_due(const char* server) {
  (void)server;
  return 0;
}
TL_IMPL_API int64_t tl_probe_sending(void) {
  return 0;
}
TL_IMPL_API void tl_probe_answered(const char* server, int64_t sent_ns, const char* clock_header) {
  (void)server, (void)sent_ns, (void)clock_header;
}
TL_IMPL_API void tl_serve_begin(tl_serve* serve, const char* name, const char* traceparent,
                                const char* tracestate, int64_t connection_bytes) {
  (void)name, (void)traceparent, (void)connection_bytes;
  memset(serve, 0, sizeof *serve);
  if (tracestate && strlen(tracestate) < sizeof serve->tracestate) {
    memcpy(serve->tracestate, tracestate, strlen(tracestate) + 1);
  }
}
TL_IMPL_API void tl_serve_end(tl_serve* serve, int status, int64_t body_bytes) {
  (void)serve, (void)status, (void)body_bytes;
}
TL_IMPL_API void tl_answer_probe(char clock_header[TL_CLOCK_HEADER_BYTES]) {
  clock_header[0] = '\0';
}

#endif

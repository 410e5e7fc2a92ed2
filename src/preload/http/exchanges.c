#include "preload/http/exchanges.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <string.h>
#include <time.h>

#include "preload/databases/sqlite.h"

Exchange* nth_exchange(Exchanges* exchanges, uint32_t index) {
  return index < exchanges->count ? &exchanges->ring[(exchanges->first + index) % kMaxPipelined]
                                  : NULL;
}

void note_start_line(Exchanges* exchanges, const HttpStream* requests) {
  RequestHead* head = &exchanges->head;
  head->traceparents = head->header_bytes = head->body_bytes = 0;
  head->traceparent[0] = head->tracestate[0] = '\0';
  memcpy(head->start_line, requests->line, requests->line_bytes + 1);
}

static void append_value(char* list, size_t capacity_bytes, const char* value) {
  size_t bytes = strlen(list);
  const size_t value_bytes = strlen(value);
  if (bytes + value_bytes + 2 > capacity_bytes) return;
  if (bytes != 0) list[bytes++] = ',';
  memcpy(list + bytes, value, value_bytes + 1);
}

void note_header(Exchanges* exchanges, const HttpStream* requests) {
  RequestHead* head = &exchanges->head;
  const char* value;
  if ((value = http_header_value(requests->line, "traceparent")) != NULL) {
    if (head->traceparents++ == 0) append_value(head->traceparent, sizeof head->traceparent, value);
  } else if ((value = http_header_value(requests->line, "tracestate")) != NULL) {
    append_value(head->tracestate, sizeof head->tracestate, value);
  } else if (options.stores_headers) {
    const size_t bytes = strlen(requests->line) + 1;
    if (head->header_bytes + bytes > sizeof head->headers) return;
    memcpy(head->headers + head->header_bytes, requests->line, bytes);
    head->header_bytes += (uint32_t)bytes;
  }
}

static bool equals(Piece piece, const char* text) {
  return piece.bytes == strlen(text) && memcmp(piece.text, text, piece.bytes) == 0;
}

// How long the socket's latest bytes have been there at least. The kernel counts in its own ticks.
static int64_t waited_ns(int fd) {
  const int saved_errno = errno;
  struct tcp_info state = {0};
  socklen_t bytes = sizeof state;
  getsockopt(fd, IPPROTO_TCP, TCP_INFO, &state, &bytes);
  errno = saved_errno;
  if (state.tcpi_last_data_recv == 0) return 0;
  struct timespec tick;
  clock_getres(CLOCK_MONOTONIC_COARSE, &tick);
  const int64_t least_ns = state.tcpi_last_data_recv * INT64_C(1000000) - tick.tv_nsec;
  return least_ns > tick.tv_nsec ? least_ns : 0;
}

static void begin_step(Exchanges* exchanges, Exchange* exchange, int fd, Piece method,
                       const Target* target) {
  const RequestHead* head = &exchanges->head;
  char name[kRequestNameBytes];
  name_request(method, target->path, name);
  const tl_context outer = tl_set_context(NULL);
  tl_impl_serve_begin_late(&exchange->serve, name,
                           head->traceparents == 1 ? head->traceparent : NULL, head->tracestate,
                           exchanges->sent_body_bytes, waited_ns(fd));
  exchange->context = tl_current_context();
  exchange->context.trace_flags |= TL_IMPL_SERVED_AT_SOCKET;
  tl_step_detach(&exchange->serve.step);
  tl_set_context(&outer);
  describe_request(&exchange->serve.step, method, target);
  for (uint32_t at = 0; at < head->header_bytes; at += (uint32_t)strlen(head->headers + at) + 1)
    describe_header(&exchange->serve.step, head->headers + at);
  __atomic_store_n(&exchange->open_step, exchange->context.step, __ATOMIC_RELAXED);
}

bool begin_exchange(Exchanges* exchanges, int fd) {
  if (exchanges->count == kMaxPipelined) return false;
  Exchange* exchange = nth_exchange(exchanges, exchanges->count++);
  const char* line = exchanges->head.start_line;
  const Piece method = {line, strcspn(line, " ")};
  const Target target = split_target(line + method.bytes + 1);
  exchange->is_head = equals(method, "HEAD");
  exchange->is_tunnel = equals(method, "CONNECT");
  if (!equals(target.path, TL_PROBE_PATH) && RECORDS(AutoHttp))
    begin_step(exchanges, exchange, fd, method, &target);
  return true;
}

void note_body(Exchanges* exchanges, Piece bytes) {
  RequestHead* head = &exchanges->head;
  if (!options.stores_body || bytes.text == NULL) return;
  const size_t room_bytes = sizeof head->body - head->body_bytes;
  const size_t kept_bytes = bytes.bytes < room_bytes ? bytes.bytes : room_bytes;
  memcpy(head->body + head->body_bytes, bytes.text, kept_bytes);
  head->body_bytes += (uint32_t)kept_bytes;
}

void note_request_end(Exchanges* exchanges) {
  const Exchange* newest = nth_exchange(exchanges, exchanges->count - 1);
  if (newest != NULL && newest->open_step != 0)
    describe_body(&newest->serve.step, (Piece){exchanges->head.body, exchanges->head.body_bytes});
}

void end_step_of(Exchanges* exchanges, Exchange* exchange, const HttpStream* replies,
                 const char* error) {
  if (exchange->open_step == 0) return;
  end_open_statements();
  const int64_t body_bytes = replies != NULL ? (int64_t)replies->body_bytes : 0;
  exchanges->sent_body_bytes += body_bytes;
  if (error != NULL) {
    const tl_context outer = tl_set_context(&exchange->context);
    tl_step_error(error);
    tl_set_context(&outer);
  }
  tl_serve_end(&exchange->serve, replies != NULL ? replies->status : 0, body_bytes);
  __atomic_store_n(&exchange->open_step, 0, __ATOMIC_RELAXED);
  // A worker that was handed the request is done with it too.
  if (current_loan().context.trace_low == exchange->context.trace_low) end_loan(kLoanOfHandOff);
}

void remove_oldest_exchange(Exchanges* exchanges) {
  // A connection with one request at a time then touches only the first of the ring.
  exchanges->first = --exchanges->count == 0 ? 0 : exchanges->first + 1;
}

void work_for_oldest_exchange(Exchanges* exchanges) {
  const Exchange* oldest = nth_exchange(exchanges, 0);
  if (oldest == NULL || oldest->open_step == 0) return end_loan(kLoanOfRequest);
  const tl_context current = live_context();
  const bool is_in_it =
      current.trace_low == oldest->context.trace_low && current.serving == oldest->context.serving;
  if (!is_in_it) lend(&(Loan){kLoanOfRequest, oldest->context, &oldest->open_step});
}

// The client's side of a request, and its clock probes.

#include <string.h>

#include "context/text_hash.h"
#include "context/trace_headers.h"
#include "runtime/clock_probes.h"
#include "runtime/http/link.h"
#include "runtime/http/outcome.h"
#include "runtime/http/servers.h"
#include "runtime/http/serving.h"
#include "runtime/platform/platform.h"
#include "tickline/detail/automatic.h"

_Static_assert((int)TL_TRACEPARENT_BYTES == (int)kTlTraceparentBytes, "the header may not fit");
_Static_assert((int)TL_TRACESTATE_BYTES == (int)kTlTracestateBytes, "the header may not fit");

// A radio stays awake for some seconds after its last packet.
static const int64_t kJustEndedNs = 1000000000;
static const int64_t kSmallReplyBytes = 4096;

static uint32_t server_hash(const char* server) {
  return server != NULL ? tl_text_hash(server, strlen(server)) : 0;
}

static int64_t clamped(int64_t value, int64_t least, int64_t most) {
  return value < least ? least : value > most ? most : value;
}

static uint32_t to_us(int64_t duration_ns, uint32_t least_us) {
  return (uint32_t)clamped(duration_ns / 1000, least_us, UINT32_MAX);
}

static void begin(tl_request* request, const char* name, uint32_t kind) {
  const int64_t now_ns = tl_rt_monotonic_ns();
  const uint32_t site = tl_rt_step_name(tl_impl_name_of(name));
  *request = (tl_request){.context = *tl_rt_context(),
                          .begin_ns = now_ns,
                          .clock = tl_rt_clock_identity(),
                          .found_radio_idle = tl_rt_link_is_idle(),
                          .is_async = kind != kTlStepRequest};
  tl_context* context = &request->context;
  if (!tl_rt_is_transaction(context)) {
    *context = tl_rt_new_transaction(tl_impl_name_of(name), now_ns);
  }
  request->step = tl_rt_open_step(&(TlStepStart){context, site, kind, TL_CATEGORY_APP, now_ns}, 0);
  context->step = request->step.id;
  context->site = site;
  tl_rt_link_begin_request();
}

void tl_request_begin(tl_request* request, const char* name) {
  begin(request, name, kTlStepRequest);
}

void tl_request_begin_async(tl_request* request, const char* name) {
  begin(request, name, kTlStepRequest | kTlStepIsNotAwaited);
}

void tl_impl_request_begin_overlapped(tl_request* request, const char* name) {
  begin(request, name, kTlStepRequest | kTlStepIsResumed);
}

// A server passes on what it was told of the user. A client speaks for itself.
static TlRequestNote note_of_user(const tl_context* context, int64_t now_ns, char* other_vendors) {
  TlServing serving;
  if (!tl_rt_find_serving(context->serving, &serving, other_vendors)) {
    other_vendors[0] = '\0';
    serving = (TlServing){.action_ns = context->action_ns != 0 ? context->action_ns : now_ns,
                          .action_error_ns = context->action_ns != 0 ? 0 : -1,
                          .device_hash = tl_rt_device_hash(),
                          .network_hash = tl_rt_network_hash()};
  }
  return (TlRequestNote){
      .request_tag = (uint32_t)context->step,
      .age_us = to_us(now_ns - serving.action_ns, 0),
      .age_error_us = serving.action_error_ns < 0 ? 0 : to_us(serving.action_error_ns, 1),
      .transaction_hash = context->name_hash,
      .device_hash = serving.device_hash,
      .network_hash = serving.network_hash,
  };
}

void tl_request_sending(tl_request* request, const char* server) {
  const int64_t now_ns = tl_rt_monotonic_ns();
  const tl_context* context = &request->context;
  request->server = server_hash(server);
  request->sent_ns = now_ns;
  if (request->connected_ns == 0) request->connected_ns = now_ns;

  char other_vendors[kTlOtherVendorsBytes];
  TlRequestNote note = note_of_user(context, now_ns, other_vendors);
  TlServerView view;
  if (tl_rt_view_server(request->server, now_ns, &view)) {
    note.round_trip_us = to_us(view.round_trip_ns, 1);
    note.clock_tag = (uint32_t)view.clock;
    note.sent_us = (uint32_t)(view.time_ns / 1000);
    note.clock_error_us = to_us(view.error_ns, 1);
  }
  tl_write_tracestate(&note, other_vendors, request->tracestate);
  tl_write_traceparent(&(TlTraceparent){context->trace_high, context->trace_low, context->step,
                                        (uint8_t)context->trace_flags},
                       request->traceparent);
}

static void add_exchange(uint32_t server, const TlReplyStamp* stamp, int64_t sent_ns,
                         int64_t returned_ns, TlExchangeKind kind) {
  const TlExchange exchange = {sent_ns, stamp->received_ns, stamp->answered_ns, returned_ns};
  if (!tl_exchange_is_possible(&exchange)) return;
  tl_rt_note_exchange(server, stamp->clock, &exchange, kind);
  const uint64_t own_clock = tl_rt_clock_identity();
  if (own_clock == stamp->clock) return;
  tl_rt_record_clock_probe(&(TlClockProbeRecord){
      own_clock, stamp->clock, sent_ns, stamp->received_ns, stamp->answered_ns, returned_ns});
}

static void add_phase(const tl_request* request, const char* name, tl_category category,
                      int64_t start_ns, int64_t end_ns) {
  if (end_ns <= start_ns) return;
  const uint32_t site = tl_rt_step_name(tl_impl_name_of(name));
  tl_step step =
      tl_rt_open_step(&(TlStepStart){&request->context, site, kTlStepWork, category, start_ns}, 0);
  tl_rt_close_step(&step, end_ns, TL_IMPL_ENDED, 0);
}

// The first packet waits for the radio, whichever phase it belongs to.
static void add_phases(const tl_request* request, const tl_reply* reply, int64_t end_ns) {
  const int64_t begin_ns = request->begin_ns;
  const int64_t awake_ns =
      request->found_radio_idle ? clamped(tl_rt_link_woke_ns(), begin_ns, end_ns) : begin_ns;
  const int64_t connect_ns = clamped(reply->connect_ns, 0, end_ns - begin_ns);
  const int64_t dns_ns = clamped(reply->dns_ns, 0, end_ns - begin_ns);
  const int64_t connected_ns = request->connected_ns != 0 ? request->connected_ns : end_ns;
  const int64_t found_ns = clamped(connected_ns - connect_ns, awake_ns, end_ns);
  add_phase(request, "radio wake-up", TL_CATEGORY_RADIO, begin_ns, awake_ns);
  const int64_t turn_ns = clamped(connected_ns - connect_ns - dns_ns, awake_ns, end_ns);
  if (request->is_async) add_phase(request, "unsent", TL_CATEGORY_QUEUE, awake_ns, turn_ns);
  add_phase(request, "name lookup", TL_CATEGORY_DNS, turn_ns, found_ns);
  add_phase(request, "connect", TL_CATEGORY_CONNECT, found_ns, connected_ns);
}

tl_context tl_request_end(tl_request* request, const tl_reply* reply) {
  if (request->clock == 0) return request->context;
  const int64_t now_ns = tl_rt_monotonic_ns();
  tl_rt_link_end_request(now_ns);
  add_phases(request, reply, now_ns);
  tl_rt_note_outcome(&request->step, reply->status, reply->body_bytes, reply->error);
  tl_rt_close_step(&request->step, now_ns, TL_IMPL_ENDED, 0);

  TlReplyStamp stamp;
  if (request->sent_ns != 0 && tl_read_clock_header(reply->clock_header, &stamp) &&
      stamp.request_tag == (uint32_t)request->context.step &&
      request->clock == tl_rt_clock_identity()) {
    const int64_t receiving_ns = clamped(reply->receiving_ns, 0, now_ns - request->sent_ns);
    add_exchange(request->server, &stamp, request->sent_ns, now_ns - receiving_ns,
                 receiving_ns == 0 && reply->body_bytes > kSmallReplyBytes ? kTlDownloadExchange
                                                                           : kTlRequestExchange);
  }
  request->clock = 0;
  return request->context;
}

int tl_probe_is_due(const char* server) {
  return tl_rt_link_allows_probe() &&
         tl_rt_monotonic_ns() - tl_rt_link_quiet_since_ns() <= kJustEndedNs &&
         tl_rt_claim_probe(server_hash(server));
}

int64_t tl_probe_sending(void) {
  return tl_rt_monotonic_ns();
}

void tl_probe_answered(const char* server, int64_t sent_ns, const char* clock_header) {
  const int64_t now_ns = tl_rt_monotonic_ns();
  TlReplyStamp stamp;
  TlServerView view;
  // A server that was due is known, unless this machine has been suspended since.
  if (tl_read_clock_header(clock_header, &stamp) && stamp.request_tag == 0 &&
      tl_rt_view_server(server_hash(server), now_ns, &view)) {
    add_exchange(server_hash(server), &stamp, sent_ns, now_ns, kTlProbeExchange);
  }
}

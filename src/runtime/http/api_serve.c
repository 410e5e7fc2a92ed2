// The server's side of a request.

#include <string.h>

#include "context/trace_headers.h"
#include "runtime/http/outcome.h"
#include "runtime/http/serving.h"
#include "runtime/platform/platform.h"
#include "tickline/detail/automatic.h"

_Static_assert((int)TL_TRACESTATE_BYTES >= (int)kTlOtherVendorsBytes, "the header may not fit");
_Static_assert((int)TL_CLOCK_HEADER_BYTES == (int)kTlClockHeaderBytes, "the header may not fit");

enum { kKnownTraceFlags = 3 };  // Sampled, and random id. W3C has the others cleared.

// The time from the sending of the note to now, and its error, which is negative if there is none.
static int64_t uplink_ns(const TlRequestNote* note, bool is_first_hand, int64_t now_ns,
                         int64_t* error_ns) {
  if (note->clock_error_us != 0 && note->clock_tag == (uint32_t)tl_rt_clock_identity()) {
    *error_ns = note->clock_error_us * INT64_C(1000);
    const int32_t uplink_us = (int32_t)((uint32_t)(now_ns / 1000) - note->sent_us);
    if (uplink_us >= -(int64_t)note->clock_error_us)
      return uplink_us > 0 ? uplink_us * INT64_C(1000) : 0;
  }
  // Another machine behind the same name is taken to be as far away.
  const int64_t half_ns = note->round_trip_us * INT64_C(500);
  *error_ns = is_first_hand && half_ns != 0 ? half_ns : -1;
  return half_ns;
}

static TlServing serving_of(const TlRequestNote* note, bool is_first_hand, int64_t now_ns) {
  int64_t error_ns = -1;
  const int64_t since_sent_ns = uplink_ns(note, is_first_hand, now_ns, &error_ns);
  const bool is_known = error_ns >= 0 && note->age_error_us != 0;
  return (TlServing){
      .action_ns = now_ns - since_sent_ns - note->age_us * INT64_C(1000),
      .action_error_ns = is_known ? error_ns + note->age_error_us * INT64_C(1000) : -1,
      .round_trip_ns = note->round_trip_us * INT64_C(1000),
      .transaction_hash = note->transaction_hash,
      .device_hash = note->device_hash,
      .network_hash = note->network_hash,
  };
}

static void begin_at(tl_serve* serve, const char* name, const char* traceparent,
                     const char* tracestate, int64_t connection_bytes, int64_t now_ns) {
  TlTraceparent caller = {0};
  TlRequestNote note = {0};
  const bool has_caller = tl_read_traceparent(traceparent, &caller);
  // W3C has a tracestate dropped with its traceparent.
  const bool has_note =
      tl_read_tracestate(has_caller ? tracestate : NULL, &note, serve->tracestate);
  const bool is_first_hand = has_note && note.request_tag == (uint32_t)caller.parent;
  serve->clock_header[0] = '\0';
  serve->received_ns = now_ns;
  serve->serving = 0;
  serve->request_tag = note.request_tag;
  serve->stamps_reply = is_first_hand;
  const uint32_t site = tl_rt_step_name(tl_impl_name_of(name));

  // Under `record --auto` the request has its step already.
  const tl_context* current = tl_rt_context();
  if ((current->trace_flags & TL_IMPL_SERVED_AT_SOCKET) != 0 &&
      (!has_caller || caller.trace_low == current->trace_low)) {
    tl_rt_begin_step(&(TlStepStart){current, site, kTlStepWork, TL_CATEGORY_APP, now_ns},
                     &serve->step);
    return;
  }

  tl_context parent = has_caller ? (tl_context){.trace_high = caller.trace_high,
                                                .trace_low = caller.trace_low,
                                                .step = caller.parent,
                                                .name_hash = note.transaction_hash,
                                                .trace_flags = caller.flags & kKnownTraceFlags}
                                 : tl_rt_new_transaction(tl_impl_name_of(name), 0);
  TlServing serving = serving_of(&note, is_first_hand, now_ns);
  serving.transaction_hash = parent.name_hash;
  serving.connection_bytes = connection_bytes;
  serving.other_vendors_bytes = (uint32_t)strlen(serve->tracestate);
  parent.serving = tl_rt_add_serving(&serving, serve->tracestate);

  serve->serving = parent.serving;
  tl_rt_begin_step(&(TlStepStart){&parent, site, kTlStepServe, TL_CATEGORY_APP, now_ns},
                   &serve->step);
  tl_rt_set_integer(&serve->step, "tickline.connection_bytes", connection_bytes);
  if (serving.round_trip_ns != 0) {
    tl_rt_set_integer(&serve->step, "tickline.round_trip_ns", serving.round_trip_ns);
  }
}

void tl_serve_begin(tl_serve* serve, const char* name, const char* traceparent,
                    const char* tracestate, int64_t connection_bytes) {
  begin_at(serve, name, traceparent, tracestate, connection_bytes, tl_rt_monotonic_ns());
}

void tl_impl_serve_begin_late(tl_serve* serve, const char* name, const char* traceparent,
                              const char* tracestate, int64_t connection_bytes, int64_t waited_ns) {
  const int64_t arrival_ns = tl_rt_monotonic_ns() - waited_ns;
  begin_at(serve, name, traceparent, tracestate, connection_bytes, arrival_ns);
  if (waited_ns == 0) return;
  const uint32_t site = tl_rt_step_name(tl_impl_name_of("unread"));
  tl_step wait = tl_rt_open_step(
      &(TlStepStart){tl_rt_context(), site, kTlStepWork, TL_CATEGORY_QUEUE, arrival_ns}, 0);
  tl_step_end(&wait);
}

void tl_serve_end(tl_serve* serve, int status, int64_t body_bytes) {
  tl_rt_note_outcome(&serve->step, status, body_bytes, NULL);
  const int64_t now_ns = tl_rt_monotonic_ns();
  tl_rt_close_step(&serve->step, now_ns, TL_IMPL_ENDED, 0);
  tl_rt_end_serving(serve->serving);
  serve->serving = 0;
  if (!serve->stamps_reply) return;
  const TlReplyStamp stamp = {serve->request_tag, tl_rt_clock_identity(), serve->received_ns,
                              now_ns};
  tl_write_clock_header(&stamp, serve->clock_header);
}

void tl_answer_probe(char clock_header[TL_CLOCK_HEADER_BYTES]) {
  const int64_t now_ns = tl_rt_monotonic_ns();
  tl_write_clock_header(&(TlReplyStamp){0, tl_rt_clock_identity(), now_ns, now_ns}, clock_header);
}

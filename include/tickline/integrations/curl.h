// Transactions through libcurl 7.84 or later, for C and C++:
//
//   CURLcode result = tl_curl_perform(easy, "search", headers);  // in place of curl_easy_perform
//   ... hand the reply on ...
//   tl_curl_probe(easy);
//
// These set CURLOPT_HTTPHEADER, so give them your own headers (or null), which the handle has
// afterwards. They also use CURLOPT_PREREQFUNCTION.

#ifndef TICKLINE_INTEGRATIONS_CURL_H
#define TICKLINE_INTEGRATIONS_CURL_H

#include <curl/curl.h>
#include <stdio.h>
#include <string.h>

#include "../http.h"

#if LIBCURL_VERSION_NUM < 0x075400
#error "Tickline's integration needs libcurl 7.84 or later"
#endif

// A transfer. It must stay where it is from its begin to its end.
typedef struct tl_curl_call {
  tl_request request;
  CURL* easy;
  struct curl_slist* headers;
  struct curl_slist* copy;  // Of the headers, if some had to be left out.
  struct curl_slist lines[2];
  char texts[2][sizeof "traceparent: " + TL_TRACESTATE_BYTES];
} tl_curl_call;

#ifdef TICKLINE_DISABLE

TL_IMPL_INLINE void tl_curl_begin(tl_curl_call* call, CURL* easy, const char* name,
                                  struct curl_slist* headers) {
  (void)call, (void)name;
  curl_easy_setopt(easy, CURLOPT_HTTPHEADER, headers);
}
TL_IMPL_INLINE tl_context tl_curl_end(tl_curl_call* call, CURLcode result) {
  (void)call, (void)result;
  return tl_current_context();
}
TL_IMPL_INLINE CURLcode tl_curl_perform(CURL* easy, const char* name, struct curl_slist* headers) {
  tl_curl_begin(TL_IMPL_NULL, easy, name, headers);
  return curl_easy_perform(easy);
}
TL_IMPL_INLINE int tl_curl_probe(CURL* easy) {
  (void)easy;
  return 0;
}

#else

#include "../detail/curl_transfer.h"

// For the multi interface: before curl_multi_add_handle.
TL_IMPL_LOCAL void tl_curl_begin(tl_curl_call* call, CURL* easy, const char* name,
                                 struct curl_slist* headers) {
  tl_request_begin_async(&call->request, name);
  tl_impl_curl_attach(call, easy, headers);
  tl_impl_curl_drop_own_context(call);
}

// When the transfer is done or given up. Returns the context for the work that goes on from it.
TL_IMPL_LOCAL tl_context tl_curl_end(tl_curl_call* call, CURLcode result) {
  const tl_reply reply = tl_impl_curl_reply(call, result);
  const tl_context next = tl_request_end(&call->request, &reply);
  tl_impl_curl_detach(call);
  return next;
}

TL_IMPL_LOCAL CURLcode tl_curl_perform(CURL* easy, const char* name, struct curl_slist* headers) {
  tl_curl_call call;
  tl_request_begin(&call.request, name);
  tl_impl_curl_attach(&call, easy, headers);
  tl_impl_curl_drop_own_context(&call);
  const CURLcode result = curl_easy_perform(easy);
  tl_curl_end(&call, result);
  return result;
}

// Probes the clock of the server that the handle has just called, if that is due, and returns how
// often. It blocks for a few round trips then, so call it when the user no longer waits for this
// thread.
TL_IMPL_LOCAL int tl_curl_probe(CURL* easy) {
  char server[TL_IMPL_CURL_URL_BYTES];
  tl_impl_curl_server(easy, server);
  if (!tl_probe_is_due(server)) return 0;
  int64_t sent_ns = 0;
  CURL* prober = tl_impl_curl_prober(easy, server, &sent_ns);
  int count = 0;
  while (prober && curl_easy_perform(prober) == CURLE_OK) {
    const char* clock_header = tl_impl_curl_clock_header(prober);
    tl_probe_answered(server, sent_ns, clock_header);
    ++count;
    if (!clock_header || !tl_probe_is_due(server)) break;
  }
  curl_easy_cleanup(prober);
  return count;
}

#endif
#endif

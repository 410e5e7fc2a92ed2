// How integrations/curl.h sets up a handle, and reads its times.

#ifndef TICKLINE_DETAIL_CURL_TRANSFER_H
#define TICKLINE_DETAIL_CURL_TRANSFER_H

enum { TL_IMPL_CURL_URL_BYTES = 320, TL_IMPL_CURL_PROBE_TIMEOUT_MS = 2000 };

// The URL up to its path.
TL_IMPL_LOCAL void tl_impl_curl_server(CURL* easy, char* server) {
  char* effective = TL_IMPL_NULL;
  curl_easy_getinfo(easy, CURLINFO_EFFECTIVE_URL, &effective);
  const char* url = effective ? effective : "";
  const char* slashes = strstr(url, "://");
  const char* host = slashes ? slashes + 3 : url;
  const char* path = host + strcspn(host, "/?#");
  snprintf(server, TL_IMPL_CURL_URL_BYTES, "%.*s", TL_IMPL_CAST(int, path - url), url);
}

TL_IMPL_LOCAL const char* tl_impl_curl_clock_header(CURL* easy) {
  struct curl_header* header = TL_IMPL_NULL;
  return curl_easy_header(easy, TL_CLOCK_HEADER, 0, CURLH_HEADER, -1, &header) == CURLHE_OK
             ? header->value
             : TL_IMPL_NULL;
}

// libcurl reads the header list after this, so the times in it leave out lookup and connecting.
TL_IMPL_LOCAL int tl_impl_curl_on_connected(void* data, char* remote_address, char* local_address,
                                            int remote_port, int local_port) {
  (void)remote_address, (void)local_address, (void)remote_port, (void)local_port;
  tl_curl_call* call = TL_IMPL_CAST(tl_curl_call*, data);
  char server[TL_IMPL_CURL_URL_BYTES];
  tl_impl_curl_server(call->easy, server);
  tl_request_sending(&call->request, server);
  snprintf(call->texts[0], sizeof call->texts[0], "traceparent: %s", call->request.traceparent);
  snprintf(call->texts[1], sizeof call->texts[1], "tracestate: %s", call->request.tracestate);
  return CURL_PREREQFUNC_OK;
}

TL_IMPL_LOCAL void tl_impl_curl_attach(tl_curl_call* call, CURL* easy, struct curl_slist* headers) {
  call->easy = easy;
  call->headers = headers;
  for (int line = 0; line < 2; ++line) {
    // Without a value it is not sent, and it tells `record --auto` to leave the transfer to us.
    snprintf(call->texts[line], sizeof call->texts[line],
             line == 0 ? "traceparent:" : "tracestate:");
    call->lines[line].data = call->texts[line];
    call->lines[line].next = line == 0 ? &call->lines[1] : headers;
  }
  curl_easy_setopt(easy, CURLOPT_HTTPHEADER, &call->lines[0]);
  curl_easy_setopt(easy, CURLOPT_PREREQFUNCTION, tl_impl_curl_on_connected);
  curl_easy_setopt(easy, CURLOPT_PREREQDATA, call);
}

TL_IMPL_LOCAL int tl_impl_curl_line_is(const struct curl_slist* line, const char* name) {
  const size_t size = strlen(name);
  return curl_strnequal(line->data, name, size) &&
         (line->data[size] == ':' || line->data[size] == ';');
}

// A proxy passes on the headers that it got, but a second traceparent would void both. Other
// transfers may share the list, so it is not changed.
TL_IMPL_LOCAL void tl_impl_curl_drop_own_context(tl_curl_call* call) {
  call->copy = TL_IMPL_NULL;
  const struct curl_slist* line = call->headers;
  while (line && !tl_impl_curl_line_is(line, "traceparent")) line = line->next;
  if (!line) return;
  for (line = call->headers; line; line = line->next) {
    if (tl_impl_curl_line_is(line, "traceparent") || tl_impl_curl_line_is(line, "tracestate")) {
      continue;
    }
    struct curl_slist* longer = curl_slist_append(call->copy, line->data);
    if (!longer) return;
    call->copy = longer;
  }
  call->lines[1].next = call->copy;
}

TL_IMPL_LOCAL void tl_impl_curl_detach(tl_curl_call* call) {
  const curl_prereq_callback none = 0;
  curl_easy_setopt(call->easy, CURLOPT_HTTPHEADER, call->headers);
  curl_easy_setopt(call->easy, CURLOPT_PREREQFUNCTION, none);
  curl_slist_free_all(call->copy);
  call->copy = TL_IMPL_NULL;
}

TL_IMPL_LOCAL int64_t tl_impl_curl_large(CURL* easy, CURLINFO what) {
  curl_off_t value = 0;
  (curl_easy_getinfo)(easy, what, &value);
  return value;
}

TL_IMPL_LOCAL long tl_impl_curl_long(CURL* easy, CURLINFO what) {
  long value = 0;
  (curl_easy_getinfo)(easy, what, &value);
  return value;
}

// libcurl's "start of the transfer" may also be that of an upload, a redirect or an early hint.
TL_IMPL_LOCAL int64_t tl_impl_curl_receiving_ns(CURL* easy) {
  const int64_t first_byte_us = tl_impl_curl_large(easy, CURLINFO_STARTTRANSFER_TIME_T);
  if (first_byte_us == 0 || tl_impl_curl_large(easy, CURLINFO_SIZE_UPLOAD_T) != 0 ||
      tl_impl_curl_long(easy, CURLINFO_REDIRECT_COUNT) != 0 ||
      curl_easy_nextheader(easy, CURLH_1XX, -1, TL_IMPL_NULL)) {
    return 0;
  }
  return 1000 * (tl_impl_curl_large(easy, CURLINFO_TOTAL_TIME_T) - first_byte_us);
}

TL_IMPL_LOCAL tl_reply tl_impl_curl_reply(const tl_curl_call* call, CURLcode result) {
  CURL* easy = call->easy;
  tl_reply reply;
  memset(&reply, 0, sizeof reply);
  reply.status = TL_IMPL_CAST(int, tl_impl_curl_long(easy, CURLINFO_RESPONSE_CODE));
  reply.error = result == CURLE_OK ? TL_IMPL_NULL : curl_easy_strerror(result);
  reply.clock_header = tl_impl_curl_clock_header(easy);
  reply.body_bytes = tl_impl_curl_large(easy, CURLINFO_SIZE_DOWNLOAD_T);
  reply.receiving_ns = tl_impl_curl_receiving_ns(easy);

  const int64_t total_us = tl_impl_curl_large(easy, CURLINFO_TOTAL_TIME_T);
  const int64_t found_us = tl_impl_curl_large(easy, CURLINFO_NAMELOOKUP_TIME_T);
  const int64_t secured_us = tl_impl_curl_large(easy, CURLINFO_APPCONNECT_TIME_T);
  const int64_t ready_us =
      secured_us != 0 ? secured_us : tl_impl_curl_large(easy, CURLINFO_CONNECT_TIME_T);
  if (call->request.sent_ns == 0) {
    // All its time went into the phase that failed.
    reply.dns_ns = 1000 * (found_us != 0 ? found_us : total_us);
    reply.connect_ns = 1000 * total_us - reply.dns_ns;
  } else if (tl_impl_curl_long(easy, CURLINFO_NUM_CONNECTS) != 0) {
    reply.dns_ns = 1000 * found_us;
    reply.connect_ns = 1000 * (ready_us - found_us);
  }
  return reply;
}

TL_IMPL_LOCAL int tl_impl_curl_on_probing(void* sent_ns, char* remote_address, char* local_address,
                                          int remote_port, int local_port) {
  (void)remote_address, (void)local_address, (void)remote_port, (void)local_port;
  *TL_IMPL_CAST(int64_t*, sent_ns) = tl_probe_sending();
  return CURL_PREREQFUNC_OK;
}

TL_IMPL_LOCAL size_t tl_impl_curl_discard(char* bytes, size_t size, size_t count, void* data) {
  (void)bytes, (void)data;
  return size * count;
}

// A copy has the handle's proxy and certificates, and leaves the handle as it is. It may be null.
TL_IMPL_LOCAL CURL* tl_impl_curl_prober(CURL* easy, const char* server, int64_t* sent_ns) {
  CURL* prober = curl_easy_duphandle(easy);
  if (!prober) return prober;
  char url[TL_IMPL_CURL_URL_BYTES + sizeof TL_PROBE_PATH];
  snprintf(url, sizeof url, "%s%s", server, TL_PROBE_PATH);
  void* const none = TL_IMPL_NULL;
  curl_easy_setopt(prober, CURLOPT_CURLU, none);
  curl_easy_setopt(prober, CURLOPT_URL, url);
  curl_easy_setopt(prober, CURLOPT_HTTPGET, 1L);
  curl_easy_setopt(prober, CURLOPT_CUSTOMREQUEST, "OPTIONS");
  curl_easy_setopt(prober, CURLOPT_FOLLOWLOCATION, 0L);
  curl_easy_setopt(prober, CURLOPT_HTTPHEADER, none);
  curl_easy_setopt(prober, CURLOPT_ERRORBUFFER, none);
  curl_easy_setopt(prober, CURLOPT_COOKIEJAR, none);
  curl_easy_setopt(prober, CURLOPT_NOPROGRESS, 1L);
  curl_easy_setopt(prober, CURLOPT_WRITEFUNCTION, tl_impl_curl_discard);
  curl_easy_setopt(prober, CURLOPT_HEADERFUNCTION, tl_impl_curl_discard);
  curl_easy_setopt(prober, CURLOPT_PREREQFUNCTION, tl_impl_curl_on_probing);
  curl_easy_setopt(prober, CURLOPT_PREREQDATA, sent_ns);
  curl_easy_setopt(prober, CURLOPT_TIMEOUT_MS, TL_IMPL_CAST(long, TL_IMPL_CURL_PROBE_TIMEOUT_MS));
  return prober;
}

#endif

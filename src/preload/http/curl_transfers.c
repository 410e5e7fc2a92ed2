#include "preload/http/curl_transfers.h"

#include <stdlib.h>
#include <strings.h>

#include "preload/http/attributes.h"
#include "preload/http/stream.h"

// The ready-made integration does the work, with the originals of the handle's own libcurl.
static __thread const CurlApi* api;

static CURLHcode find_header(CURL* handle, const char* name, size_t index, unsigned origin,
                             int request, struct curl_header** header) {
  if (api->curl_easy_header == NULL) return CURLHE_NOT_BUILT_IN;
  return api->curl_easy_header(handle, name, index, origin, request, header);
}

static struct curl_header* next_header(CURL* handle, unsigned origin, int request,
                                       struct curl_header* last) {
  if (api->curl_easy_nextheader == NULL) return NULL;
  return api->curl_easy_nextheader(handle, origin, request, last);
}

#define curl_easy_getinfo api->curl_easy_getinfo
#define curl_easy_setopt api->curl_easy_setopt
#define curl_easy_strerror api->curl_easy_strerror
#define curl_easy_header find_header
#define curl_easy_nextheader next_header
#include "tickline/integrations/curl.h"

struct Transfer {
  tl_curl_call call;
  Loan origin;  // For what an event loop does with the reply.
};

static int on_connected(void* easy_pointer, char* remote_address, char* local_address,
                        int remote_port, int local_port) {
  const Easy* easy = easy_pointer;
  const CurlOptions* own = &easy->options;
  const int verdict = own->on_connected == NULL
                          ? CURL_PREREQFUNC_OK
                          : own->on_connected(own->on_connected_data, remote_address, local_address,
                                              remote_port, local_port);
  api = easy->api;
  tl_impl_curl_on_connected(&easy->transfer->call, NULL, NULL, 0, 0);
  return verdict;
}

static bool is_ours_to_trace(const CurlOptions* own, const Target* target) {
  for (const struct curl_slist* header = own->headers; header != NULL; header = header->next) {
    if (http_header_value(header->data, "traceparent") != NULL) return false;
  }
  const size_t bytes = target->scheme.bytes;
  return !own->only_connects && target->host.bytes != 0 &&
         (bytes == 0 || (bytes >= 4 && strncasecmp(target->scheme.text, "https", bytes) == 0)) &&
         strncmp(target->path.text, TL_PROBE_PATH, sizeof TL_PROBE_PATH) != 0;
}

static void describe_transfer(const tl_step* step, const CurlOptions* own) {
  for (const struct curl_slist* header = own->headers; header != NULL; header = header->next)
    describe_header(step, header->data);
  if (!options.stores_body || own->body == NULL || strcmp(own->method, "POST") != 0) return;
  describe_body(
      step, (Piece){own->body, own->body_bytes >= 0 ? (size_t)own->body_bytes : strlen(own->body)});
}

static void begin_for_url(Easy* easy, Call* call, const char* url) {
  const CurlOptions* own = &easy->options;
  const Target target = split_target(url);
  if (!is_ours_to_trace(own, &target)) return;
  Transfer* transfer = easy->transfer = malloc(sizeof *transfer);
  if (transfer == NULL) return;
  const char* method_text = own->custom_method != NULL ? own->custom_method : own->method;
  const Piece method = {method_text, strcspn(method_text, " \r\n")};
  char name[sizeof "(http)" + kRequestNameBytes] = "(http)";
  char* const leaf = name + strlen(name);
  name_request(method, target.path, leaf);

  transfer->origin = current_loan();
  tl_request* request = &transfer->call.request;
  (call != NULL ? tl_request_begin : tl_impl_request_begin_overlapped)(request, leaf);
  if (call != NULL) call->level = tl_impl_begin_rationed(&tl_impl_group_AutoHttp, name);
  describe_request(&request->step, method, &target);
  describe_transfer(&request->step, own);
  tl_impl_curl_attach(&transfer->call, easy->handle, own->headers);
  curl_easy_setopt(easy->handle, CURLOPT_PREREQDATA, easy);
  // Before libcurl 7.80 the headers are made now.
  if (curl_easy_setopt(easy->handle, CURLOPT_PREREQFUNCTION, on_connected) != CURLE_OK)
    tl_impl_curl_on_connected(&transfer->call, NULL, NULL, 0, 0);
}

void begin_transfer(Easy* easy, Call* call) {
  if (easy->transfer != NULL || !RECORDS(AutoHttp)) return;
  api = easy->api;
  const CurlOptions* own = &easy->options;
  char* url = NULL;
  if (own->parsed_url == NULL) {
    if (own->url != NULL) begin_for_url(easy, call, own->url);
  } else if (api->curl_url_get(own->parsed_url, CURLUPART_URL, &url, 0) == CURLUE_OK) {
    begin_for_url(easy, call, url);
    api->curl_free(url);
  }
}

void update_headers(Easy* easy) {
  easy->transfer->call.lines[1].next = easy->options.headers;
}

void restore_options(const Easy* easy, CURL* handle) {
  api = easy->api;
  curl_easy_setopt(handle, CURLOPT_HTTPHEADER, easy->options.headers);
  curl_easy_setopt(handle, CURLOPT_PREREQFUNCTION, easy->options.on_connected);
  curl_easy_setopt(handle, CURLOPT_PREREQDATA, easy->options.on_connected_data);
}

void end_transfer(Easy* easy, CURLcode result) {
  Transfer* transfer = easy->transfer;
  if (transfer == NULL) return;
  api = easy->api;
  const tl_reply reply = tl_impl_curl_reply(&transfer->call, result);
  tl_request_end(&transfer->call.request, &reply);
  restore_options(easy, easy->handle);
  if (transfer->origin.kind == kLoanOfRequest) lend(&transfer->origin);
  easy->transfer = NULL;
  free(transfer);
}

// libcurl's easy and multi interfaces. It has no way to read an option back, so they are noted as
// they are set. A handle that was not seen to be made is left alone.

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "preload/http/curl_transfers.h"

LIBRARY(CurlApi, bind_curl, CURL_FUNCTIONS, NULL, true)

static const CurlOptions kDefaults = {.method = "GET", .body_bytes = -1};
static HandleMap handles;

static char* copy_of(const char* text) {
  return text != NULL ? strdup(text) : NULL;
}

static void reset_options(Easy* easy) {
  free(easy->options.url);
  free(easy->options.custom_method);
  easy->options = kDefaults;
}

static void forget_handle(CURL* handle) {
  Easy* easy = remove_handle(&handles, handle);
  if (easy == NULL) return;
  reset_options(easy);
  free(easy->transfer);
  free(easy);
}

static void note_handle(const CurlApi* api, CURL* handle, const CurlOptions* own) {
  forget_handle(handle);
  Easy* easy = handle != NULL && is_active() ? malloc(sizeof *easy) : NULL;
  if (easy == NULL) return;
  *easy = (Easy){.api = api, .handle = handle, .options = *own};
  easy->options.url = copy_of(own->url);
  easy->options.custom_method = copy_of(own->custom_method);
  add_handle(&handles, handle, &easy->entry);
}

#define FIND_EASY(handle)                     \
  Easy* easy = find_handle(&handles, handle); \
  const CurlApi* api = easy != NULL ? easy->api : bind_curl(CALLER)

EXPORTED CURL* curl_easy_init(void) {
  const CurlApi* api = bind_curl(CALLER);
  CURL* handle = api->curl_easy_init != NULL ? api->curl_easy_init() : NULL;
  note_handle(api, handle, &kDefaults);
  return handle;
}

EXPORTED CURL* curl_easy_duphandle(CURL* handle) {
  FIND_EASY(handle);
  CURL* copy = api->curl_easy_duphandle(handle);
  if (easy == NULL || copy == NULL) return copy;
  if (easy->transfer != NULL) restore_options(easy, copy);
  note_handle(api, copy, &easy->options);
  return copy;
}

static void replace_text(char** field, const char* text) {
  char* copy = copy_of(text);
  free(*field);
  *field = copy;
}

static void note_method(CurlOptions* own, CURLoption option, void* value) {
  const CURLoption kOptionHttpPost = CURLOPTTYPE_OBJECTPOINT + 24;  // Its name is deprecated.
  const bool is_on = value != NULL;
  if (option == CURLOPT_POST) own->method = is_on ? "POST" : "GET";
  if (option == CURLOPT_UPLOAD) own->method = is_on ? "PUT" : "GET";
  if (option == CURLOPT_HTTPGET && is_on) own->method = "GET";
  if (option == CURLOPT_NOBODY && (is_on || strcmp(own->method, "HEAD") == 0))
    own->method = is_on ? "HEAD" : "GET";
  if (option == CURLOPT_POSTFIELDS || option == CURLOPT_COPYPOSTFIELDS ||
      option == CURLOPT_MIMEPOST || option == kOptionHttpPost) {
    own->method = "POST";
    own->body = option == CURLOPT_POSTFIELDS ? value : NULL;
  }
  if (option == CURLOPT_POSTFIELDSIZE || option == CURLOPT_POSTFIELDSIZE_LARGE)
    own->body_bytes = (curl_off_t)value;
}

// Returns whether a transfer has taken the option over.
static bool note_option(CurlOptions* own, CURLoption option, void* value) {
  if (option == CURLOPT_URL) replace_text(&own->url, value);
  if (option == CURLOPT_CUSTOMREQUEST) replace_text(&own->custom_method, value);
  if (option == CURLOPT_CURLU) own->parsed_url = value;
  if (option == CURLOPT_CONNECT_ONLY) own->only_connects = value != NULL;
  if (option == CURLOPT_HTTPHEADER) own->headers = value;
  if (option == CURLOPT_PREREQFUNCTION) own->on_connected = (curl_prereq_callback)value;
  if (option == CURLOPT_PREREQDATA) own->on_connected_data = value;
  note_method(own, option, value);
  return option == CURLOPT_HTTPHEADER || option == CURLOPT_PREREQFUNCTION ||
         option == CURLOPT_PREREQDATA;
}

// Every option's value is one word on these processors.
EXPORTED CURLcode curl_easy_setopt(CURL* handle, CURLoption option, ...) {
  va_list list;
  va_start(list, option);
  void* value = va_arg(list, void*);
  va_end(list);
  FIND_EASY(handle);
  if (easy == NULL || !note_option(&easy->options, option, value) || easy->transfer == NULL)
    return api->curl_easy_setopt(handle, option, value);
  update_headers(easy);
  return CURLE_OK;
}

static void end_performing(Easy** easy) {
  end_transfer(*easy, CURLE_ABORTED_BY_CALLBACK);
  (*easy)->is_performing = false;
}

EXPORTED CURLcode curl_easy_perform(CURL* handle) {
  FIND_EASY(handle);
  if (easy == NULL || easy->is_performing || easy->transfer != NULL)
    return api->curl_easy_perform(handle);
  CALL(call, kInCurl);
  Easy* performing CLEANUP(end_performing) = easy;
  performing->is_performing = true;
  begin_transfer(easy, &call);
  const CURLcode result = api->curl_easy_perform(handle);
  end_transfer(easy, result);
  return result;
}

// For a transfer of the multi interface whose result the program has not asked for.
static void end_unread(Easy* easy) {
  if (easy == NULL || easy->transfer == NULL || easy->is_performing) return;
  long status = 0;
  easy->api->curl_easy_getinfo(easy->handle, CURLINFO_RESPONSE_CODE, &status);
  end_transfer(easy, status != 0 ? CURLE_OK : CURLE_ABORTED_BY_CALLBACK);
}

EXPORTED void curl_easy_reset(CURL* handle) {
  FIND_EASY(handle);
  end_unread(easy);
  if (easy != NULL) reset_options(easy);
  api->curl_easy_reset(handle);
}

EXPORTED void curl_easy_cleanup(CURL* handle) {
  FIND_EASY(handle);
  end_unread(easy);
  forget_handle(handle);
  api->curl_easy_cleanup(handle);
}

EXPORTED CURLMcode curl_multi_add_handle(CURLM* multi, CURL* handle) {
  FIND_EASY(handle);
  const bool is_new = easy != NULL && !easy->is_performing && easy->transfer == NULL;
  if (is_new) begin_transfer(easy, NULL);
  const CURLMcode result = api->curl_multi_add_handle(multi, handle);
  if (is_new && result != CURLM_OK) end_transfer(easy, CURLE_FAILED_INIT);
  return result;
}

EXPORTED CURLMcode curl_multi_remove_handle(CURLM* multi, CURL* handle) {
  FIND_EASY(handle);
  const CURLMcode result = api->curl_multi_remove_handle(multi, handle);
  if (result == CURLM_OK) end_unread(easy);
  return result;
}

EXPORTED CURLMsg* curl_multi_info_read(CURLM* multi, int* messages_left) {
  CURLMsg* message = bind_curl(CALLER)->curl_multi_info_read(multi, messages_left);
  if (message == NULL || message->msg != CURLMSG_DONE) return message;
  Easy* easy = find_handle(&handles, message->easy_handle);
  if (easy != NULL && !easy->is_performing) end_transfer(easy, message->data.result);
  return message;
}

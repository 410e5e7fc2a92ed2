// A transfer of libcurl as a request, with the trace headers added.

#pragma once

#define CURL_DISABLE_TYPECHECK
#include <curl/curl.h>

#include "preload/core/call.h"
#include "preload/core/handle_map.h"
#include "preload/core/library.h"
#include "preload/core/loan.h"

#undef curl_easy_getinfo
#undef curl_easy_setopt

// clang-format off
#define CURL_FUNCTIONS(X) \
  X(curl_easy_init) X(curl_easy_setopt) X(curl_easy_getinfo) X(curl_easy_perform) \
  X(curl_easy_duphandle) X(curl_easy_reset) X(curl_easy_cleanup) X(curl_easy_strerror) \
  X(curl_easy_header) X(curl_easy_nextheader) X(curl_multi_add_handle) \
  X(curl_multi_remove_handle) X(curl_multi_info_read) X(curl_url_get) X(curl_free)
// clang-format on

// What an older libcurl lacks is null.
typedef struct CurlApi {
  CURL_FUNCTIONS(LIBRARY_FIELD)
} CurlApi;

// The program's own options, as far as they matter here.
typedef struct CurlOptions {
  char* url;  // These two are copies.
  char* custom_method;
  const char* method;
  CURLU* parsed_url;
  struct curl_slist* headers;
  curl_prereq_callback on_connected;
  void* on_connected_data;
  const char* body;
  curl_off_t body_bytes;  // Negative if it ends in a NUL.
  bool only_connects;
} CurlOptions;

typedef struct Transfer Transfer;

typedef struct Easy {
  HandleEntry entry;
  const CurlApi* api;
  CURL* handle;
  CurlOptions options;
  Transfer* transfer;  // While one is followed.
  bool is_performing;
} Easy;

// It is left alone unless it is HTTP, and the program sends no traceparent of its own. The call is
// null for the multi interface.
void begin_transfer(Easy* easy, Call* call);
// For the program's new headers during a transfer.
void update_headers(Easy* easy);
void end_transfer(Easy* easy, CURLcode result);
// Gives the handle, or a copy of it, the program's options in place of ours.
void restore_options(const Easy* easy, CURL* handle);

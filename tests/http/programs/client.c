// client SCENARIO URL: one transaction that fetches the URL, with a header of its own.

#include <tickline/integrations/curl.h>

// The network's first packet wakes the radio.
static int on_socket(void* data, curl_socket_t socket, curlsocktype purpose) {
  (void)data, (void)socket, (void)purpose;
  tl_radio(TL_RADIO_ACTIVE);
  return CURL_SOCKOPT_OK;
}

static void fetch_in_background(CURL* easy, struct curl_slist* headers) {
  CURLM* multi = curl_multi_init();
  tl_curl_call call;
  tl_step action = tl_action_begin("tap");
  tl_curl_begin(&call, easy, "fetch", headers);
  curl_multi_add_handle(multi, easy);
  tl_step_end(&action);

  int count = 0;
  while (curl_multi_perform(multi, &count) == CURLM_OK && count > 0) {
    curl_multi_poll(multi, NULL, 0, 100, NULL);
  }
  const tl_context next = tl_curl_end(&call, curl_multi_info_read(multi, &count)->data.result);
  tl_step work = tl_resume(&next);
  tl_ui_update("shown");
  tl_step_end(&work);
  curl_multi_remove_handle(multi, easy);
  curl_multi_cleanup(multi);
}

int main(int count, char** words) {
  if (count != 3) return 2;
  CURL* easy = curl_easy_init();
  struct curl_slist* headers = curl_slist_append(NULL, "Own: kept");
  curl_easy_setopt(easy, CURLOPT_URL, words[2]);
  curl_easy_setopt(easy, CURLOPT_PROXY, "");
  curl_easy_setopt(easy, CURLOPT_SOCKOPTFUNCTION, on_socket);
  if (strcmp(words[1], "radio") == 0) tl_radio(TL_RADIO_IDLE);
  if (strcmp(words[1], "background") == 0) {
    fetch_in_background(easy, headers);
  } else {
    tl_step action = tl_action_begin("tap");
    tl_curl_perform(easy, "fetch", headers);
    tl_curl_perform(easy, "again", headers);
    tl_step_end(&action);
  }
  tl_curl_probe(easy);
  curl_easy_cleanup(easy);
  curl_slist_free_all(headers);
  return 0;
}

// A client of libcurl that knows nothing of Tickline. It calls the service on PORT.

#include <curl/curl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void set_path(CURL* easy, const char* path) {
  char url[128];
  snprintf(url, sizeof url, "http://user:password-secret@localhost:%s%s", getenv("PORT"), path);
  curl_easy_setopt(easy, CURLOPT_URL, url);
  curl_easy_setopt(easy, CURLOPT_NOPROXY, "*");
  curl_easy_setopt(easy, CURLOPT_IPRESOLVE, (long)CURL_IPRESOLVE_V4);
}

static int count_connection(void* count, char* remote, char* local, int remote_port,
                            int local_port) {
  (void)remote, (void)local, (void)remote_port, (void)local_port;
  ++*(int*)count;
  return CURL_PREREQFUNC_OK;
}

static void post_twice(CURL* easy) {
  set_path(easy, "/users/42?token=query-secret");
  curl_easy_setopt(easy, CURLOPT_POSTFIELDS, "body-secret");
  curl_easy_perform(easy);
  curl_easy_perform(easy);
}

static void get_in_parallel(CURL* easy) {
  CURLM* multi = curl_multi_init();
  CURL* copies[3];
  for (int index = 0; index < 3; ++index) {
    set_path(copies[index] = curl_easy_duphandle(easy), "/parallel");
    curl_multi_add_handle(multi, copies[index]);
  }
  usleep(50000);
  for (int running = 1; running != 0; curl_multi_poll(multi, NULL, 0, running ? 100 : 0, NULL)) {
    curl_multi_perform(multi, &running);
    int left;
    curl_multi_info_read(multi, &left);  // Not for each of them.
  }
  for (int index = 0; index < 3; ++index) {
    curl_multi_remove_handle(multi, copies[index]);
    curl_easy_cleanup(copies[index]);
  }
  curl_multi_cleanup(multi);
}

static void end_in_each_way(CURL* easy) {
  static const char* const kPaths[] = {"/open-ended", "/drop", "/head"};
  for (int index = 0; index < 3; ++index) {
    set_path(easy, kPaths[index]);
    curl_easy_setopt(easy, CURLOPT_NOBODY, (long)(index == 2));
    curl_easy_perform(easy);
  }
}

int main(int count, char** arguments) {
  const char* mode = count > 1 ? arguments[1] : "";
  int connections = 0;
  struct curl_slist* headers = curl_slist_append(NULL, "X-Key: header-secret");
  if (count > 2) headers = curl_slist_append(headers, arguments[2]);
  CURL* easy = curl_easy_init();
  curl_easy_setopt(easy, CURLOPT_HTTPHEADER, headers);
  curl_easy_setopt(easy, CURLOPT_PREREQFUNCTION, count_connection);
  curl_easy_setopt(easy, CURLOPT_PREREQDATA, &connections);
  if (strcmp(mode, "post") == 0) post_twice(easy);
  if (strcmp(mode, "multi") == 0) get_in_parallel(easy);
  if (strcmp(mode, "endings") == 0) end_in_each_way(easy);
  if (mode[0] == '/') {
    set_path(easy, mode);
    curl_easy_perform(easy);
  }
  curl_easy_cleanup(easy);
  curl_slist_free_all(headers);
  printf("\n%d connected\n", connections);
}

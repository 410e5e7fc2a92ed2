// An HTTP server on loopback that knows nothing of Tickline. It runs its arguments as a command,
// with PORT set, and ends with it. A thread for each connection hands queries to one worker.

#include <arpa/inet.h>
#include <pthread.h>
#include <spawn.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t asked = PTHREAD_COND_INITIALIZER;
static pthread_cond_t answered = PTHREAD_COND_INITIALIZER;
static int is_asked;
static int is_ready;

static void dawdle(sqlite3_context* context, int count, sqlite3_value** values) {
  (void)count, (void)values;
  usleep(30000);
  sqlite3_result_int(context, 1);
}

static void* run_queries(void* unused) {
  sqlite3* database;
  sqlite3_stmt* query;
  sqlite3_open(":memory:", &database);
  sqlite3_create_function(database, "dawdle", 0, SQLITE_UTF8, NULL, dawdle, NULL, NULL);
  sqlite3_exec(database, "CREATE TABLE users(name); INSERT INTO users VALUES ('a'), ('b')", NULL,
               NULL, NULL);
  sqlite3_prepare_v2(database, "SELECT dawdle() FROM users WHERE name != ?", -1, &query, NULL);
  pthread_mutex_lock(&mutex);
  __atomic_store_n(&is_ready, 1, __ATOMIC_SEQ_CST);
  for (;;) {
    while (!is_asked) pthread_cond_wait(&asked, &mutex);
    pthread_mutex_unlock(&mutex);
    sqlite3_bind_text(query, 1, "bound-secret", -1, SQLITE_STATIC);
    while (sqlite3_step(query) == SQLITE_ROW) {
    }
    sqlite3_reset(query);
    pthread_mutex_lock(&mutex);
    is_asked = 0;
    pthread_cond_signal(&answered);
  }
  return unused;
}

static void ask_worker(void) {
  pthread_mutex_lock(&turn);
  pthread_mutex_lock(&mutex);
  is_asked = 1;
  pthread_cond_signal(&asked);
  while (is_asked) pthread_cond_wait(&answered, &mutex);
  pthread_mutex_unlock(&mutex);
  pthread_mutex_unlock(&turn);
}

static void* nap(void* unused) {
  usleep(20000);
  return unused;
}

static void say(int socket, const char* text) {
  if (write(socket, text, strlen(text)) < 0) perror("write");
}

// Returns whether the connection stays open.
static int answer(int socket, const char* head) {
  if (strstr(head, " /drop ") != NULL) return 0;
  if (strstr(head, " /open-ended ") != NULL) {
    say(socket, "HTTP/1.0 200 OK\r\n\r\nup to the close");
    return 0;
  }
  if (strstr(head, " /echo ") != NULL) {
    dprintf(socket, "HTTP/1.1 200 OK\r\nContent-Length: %zu\r\n\r\n%s", strlen(head), head);
    return 0;
  }
  if (strstr(head, " /users/") != NULL) {
    ask_worker();
    pthread_t helper;
    pthread_create(&helper, NULL, nap, NULL);
    pthread_join(helper, NULL);
  }
  say(socket, "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n");
  if (strncmp(head, "HEAD", 4) != 0) say(socket, "5\r\nhello\r\n0\r\n\r\n");
  return 1;
}

// It reads a byte at a time, which cuts a request in every possible place.
static void* serve(void* number) {
  const int socket = (int)(long)number;
  char head[4096] = "";
  if (recv(socket, head, 10, MSG_PEEK | MSG_WAITALL) == 10 && strcmp(head, "GET /busy ") == 0)
    usleep(100000);
  for (size_t bytes = 0; bytes + 1 < sizeof head && read(socket, head + bytes, 1) == 1;) {
    head[++bytes] = '\0';
    if (strstr(head, "\r\n\r\n") == NULL) continue;
    const char* length = strstr(head, "Content-Length: ");
    char body[256];
    if (length != NULL && recv(socket, body, (size_t)atoi(length + 16), MSG_WAITALL) < 0) break;
    if (!answer(socket, head)) break;
    bytes = 0;
  }
  close(socket);
  return NULL;
}

static void* accept_all(void* listener) {
  pthread_t thread;
  for (long socket; (socket = accept(*(int*)listener, NULL, NULL)) >= 0; pthread_detach(thread))
    pthread_create(&thread, NULL, serve, (void*)socket);
  return NULL;
}

int main(int count, char** arguments) {
  int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t address_bytes = sizeof address;
  if (count < 2 || bind(listener, &address, sizeof address) != 0 || listen(listener, 16) != 0 ||
      getsockname(listener, &address, &address_bytes) != 0) {
    return 1;
  }
  char port[8];
  snprintf(port, sizeof port, "%d", ntohs(address.sin_port));
  setenv("PORT", port, 1);
  pthread_t thread;
  pthread_create(&thread, NULL, run_queries, NULL);
  pthread_create(&thread, NULL, accept_all, &listener);
  while (!__atomic_load_n(&is_ready, __ATOMIC_SEQ_CST)) sched_yield();

  pid_t child;
  int status = 0;
  if (posix_spawnp(&child, arguments[1], NULL, NULL, arguments + 1, environ) != 0) return 1;
  waitpid(child, &status, 0);
  _exit(WEXITSTATUS(status));
}

// The ways in which threads, spool files and the process end. The first argument picks one.

#include <string.h>
#include <tickline/remote.h>
#include <tickline/tickline.h>

#include "system.h"

static void record_zones(int count) {
  for (int index = 0; index < count; ++index) {
    TL_ZONE("work");
  }
}

void engine_work(void);

static void record_one(void) {
#ifdef WITH_LIBRARY
  engine_work();
#else
  record_zones(1);
#endif
}

static void flush(void) {
  CHECK(tl_flush());
}

static void print_path(const char* path, void* user) {
  (void)user;
  printf("%s\n", path);
}

static void fill_files(int count) {
  tl_spool_on_file(print_path, NULL);
  for (int file = 0; file < count; ++file) {
    record_zones(100);
    CHECK(tl_spool_finish_file());
  }
}

static void await_input(void) {
  printf("ready\n");
  fflush(stdout);
  getchar();
}

#ifdef _WIN32
#define EXIT_AT_ONCE() TerminateProcess(GetCurrentProcess(), 0)
#define EXIT_THREAD() ExitThread(0)
#else
#define EXIT_AT_ONCE() _exit(0)
#define EXIT_THREAD() pthread_exit(NULL)
#endif

int main(int count, char** words) {
  CHECK(count >= 2);
  TL_THREAD("main");
  const char* const how = words[1];
  if (strcmp(how, "churn") == 0) return churn_threads(record_one, flush), 0;
  if (strcmp(how, "files") == 0) return fill_files(atoi(words[2])), 0;
  record_zones(100);
  if (strcmp(how, "thread") == 0) EXIT_THREAD();
  if (strcmp(how, "killed") == 0) {
    CHECK(tl_flush());
    await_input();
    EXIT_AT_ONCE();
  }
  return 0;
}

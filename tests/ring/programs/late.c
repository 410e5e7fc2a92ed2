// A program that starts or allows its own recording. Each argument is a step: NAME or NAME=VALUE.

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <tickline/flight.h>
#include <tickline/remote.h>
#include <tickline/start.h>
#include <tickline/tickline.h>
#include <tickline/transactions.h>
#include <unistd.h>

TL_GROUP(Physics, "Physics");
TL_GROUP_VERBOSE(Detail, "Detail");

static const int64_t kMs = 1000000;

static tl_start_options options;
static void* plugin;
static int work_count;
static char** next_step;

static void say(const char* text) {
  puts(text);
  fflush(stdout);
}

static void say_result(const char* call, tl_start_result result) {
  printf("%s %d\n", call, (int)result);
  fflush(stdout);
}

static void work(long count) {
  for (long index = 0; index < count; ++index) {
    TL_ZONEF("work %d", work_count++);
  }
}

static void use_groups(void) {
  TL_ZONE_IN(Physics, "physics");
  TL_ZONE_IN(Detail, "detail");
  TL_ACCUMULATOR_ADD(Physics, "bodies", 1);
}

// Times are given, so that a loaded machine makes nothing late. The frame ends now.
static void frame(int64_t duration_ms) {
  const int64_t start_ns = tl_now_ns();
  usleep((useconds_t)duration_ms * 1000);
  tl_impl_frame(tl_impl_name_of("game"), TL_IMPL_FRAME_BEGIN, start_ns);
  tl_impl_frame(tl_impl_name_of("game"), TL_IMPL_FRAME_END, start_ns + duration_ms * kMs);
}

// A digit for each cycle, in periods.
static void cycles(const char* lengths) {
  const int64_t period_ns = kMs / 10;
  int64_t time_ns = tl_now_ns();
  usleep(20000);
  for (const char* length = lengths;; time_ns += (*length++ - '0') * period_ns) {
    TL_CYCLE_AT("audio", NULL, period_ns, time_ns);
    if (*length == '\0') break;
  }
  TL_CYCLE_STATE("audio", NULL, TL_LOOP_OFF);
}

static void* update_screen(void* context) {
  TL_RESUME((const tl_context*)context);
  TL_UI_UPDATE("shown");
  return NULL;
}

// It ends at once, and another thread updates the screen later.
static void hand_off_action(long delay_ms) {
  tl_step action = tl_action_begin("tap");
  tl_context context = tl_hand_off("queue", TL_CATEGORY_QUEUE);
  tl_step_end(&action);
  usleep((useconds_t)delay_ms * 1000);
  pthread_t thread;
  pthread_create(&thread, NULL, update_screen, &context);
  pthread_join(thread, NULL);
}

// Each zone's name tells its place, at any moment.
static void nest(void) {
  TL_ZONE("1");
  TL_ENTER("2");
  for (int index = 0; index < 50; ++index) {
    TL_ZONE("3");
    TL_ZONE("4");
  }
  usleep(200);
  TL_LEAVE();
}

static void* nest_for_ever(void* name) {
  TL_THREAD((const char*)name);
  for (;;) nest();
  return NULL;
}

static void* nest_once(void* unused) {
  nest();
  return unused;
}

static void* start_short_threads(void* unused) {
  for (pthread_t thread; pthread_create(&thread, NULL, nest_once, NULL) == 0;)
    pthread_join(thread, NULL);
  return unused;
}

static void start_thread(void* (*function)(void*), void* value) {
  pthread_t thread;
  pthread_create(&thread, NULL, function, value);
  pthread_detach(thread);
}

static void on_file(const char* path, void* user) {
  (void)user;
  printf("file %s\n", path);
  fflush(stdout);
}

static void on_signal(int number, siginfo_t* info, void* context) {
  (void)context;
  _exit(number == SIGSEGV && info->si_addr == (void*)8 ? 42 : 43);
}

static void set_handler(void) {
  const struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO};
  sigaction(SIGSEGV, &action, NULL);
}

static int overflow_stack(int depth) {  // NOLINT(misc-no-recursion)
  volatile char frame[1024] = {1};
  return depth < 0 ? 0 : overflow_stack(depth + 1) + frame[0];
}

static void crash(const char* how) {
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  setrlimit(RLIMIT_STACK, &(struct rlimit){8 << 20, 8 << 20});
  TL_ZONE("doomed");
  static volatile int* volatile nowhere = (volatile int*)8;
  if (strcmp(how, "abort") == 0) abort();
  if (strcmp(how, "stack") == 0) overflow_stack(0);
  if (strcmp(how, "event") == 0) TL_MESSAGE("%s", (const char*)nowhere);
  *nowhere = 1;
}

static void call_plugin(const char* name) {
  void (*function)(const tl_start_options*) = NULL;
  *(void**)&function = dlsym(plugin, name);
  function(&options);
}

static void fork_and_wait(void) {
  const pid_t child = fork();
  if (child == 0) return;
  int status = 0;
  waitpid(child, &status, 0);
  exit(WEXITSTATUS(status));
}

static void run_steps(void);

static void run_in_scope(const char* name) {  // NOLINT(misc-no-recursion)
  TL_ZONE(name);
  run_steps();
}

#define STEP(word, action)       \
  if (strcmp(name, word) == 0) { \
    action;                      \
    return 1;                    \
  }

static int set_option(const char* name, const char* text, long number) {
  STEP("folder", options.folder = text)
  STEP("connect", options.connect = text)
  STEP("service", options.service = text)
  STEP("size_bytes", options.size_bytes = (uint32_t)number)
  STEP("save_on", options.save_on = (uint32_t)number)
  STEP("keep_ms", options.keep_ns = number * kMs)
  STEP("after_ms", options.after_ns = number * kMs)
  STEP("rest_ms", options.rest_ns = number * kMs)
  STEP("slow_ms", options.slow_transaction_ns = number * kMs)
  STEP("keep_bytes", options.keep_bytes = (uint64_t)number)
  STEP("max_files", options.max_files = (uint64_t)number)
  return 0;
}

static int record(const char* name, const char* text, long number) {  // NOLINT(misc-no-recursion)
  STEP("work", work(number))
  STEP("zone", TL_ZONE(text))
  STEP("{", run_in_scope(text))
  STEP("enter", TL_ENTER(text))
  STEP("leave", TL_LEAVE())
  STEP("nest", nest())
  STEP("name", TL_THREAD(text))
  STEP("budget", TL_FRAME_BUDGET("game", number * kMs))
  STEP("frame", frame(number))
  STEP("boundary", TL_FRAME("game"))
  STEP("groups", use_groups())
  STEP("enable", tl_enable_group(text, 1))
  STEP("cycles", cycles(text))
  STEP("offline", TL_CYCLE_STATE("audio", NULL, TL_LOOP_OFFLINE))
  STEP("underrun", TL_CYCLE_UNDERRUN("audio", NULL))
  STEP("action", TL_ACTION_AT("click", tl_now_ns() - number * kMs))
  STEP("hand_off", hand_off_action(number))
  STEP("free", TL_FREE("heap", &options))
  STEP("pause", tl_pause_recording())
  STEP("resume", tl_resume_recording())
  STEP("trigger", tl_trigger(text))
  STEP("hold", tl_hold_triggers())
  STEP("release", tl_release_triggers())
  return 0;
}

static int act(char* name, char* text, long number) {
  STEP("start", say_result(name, tl_start_recording(&options)))
  STEP("allow", say_result(name, tl_allow_attach()))
  STEP("callback", tl_spool_on_file(on_file, NULL))
  STEP("flush", tl_flush())
  STEP("finish", tl_spool_finish_file())
  STEP("say", say(text))
  STEP("pid", say_result(name, (tl_start_result)getpid()))
  STEP("sleep", usleep((useconds_t)number * 1000))
  STEP("await", while (access(text, F_OK) != 0) usleep(1000))
  STEP("nesting_thread", start_thread(nest_for_ever, text))
  STEP("short_threads", start_thread(start_short_threads, NULL))
  STEP("load", plugin = dlopen(text, RTLD_NOW | RTLD_LOCAL))
  STEP("unload", dlclose(plugin))
  STEP("call", call_plugin(text))
  STEP("handler", set_handler())
  STEP("crash", crash(text))
  STEP("fork", fork_and_wait())
  STEP("user", if (setuid((uid_t)number) != 0) exit(3))
  return 0;
}

static int wait_for_recorder(const char* name) {
  STEP("until_on", while (!tl_is_recording()) usleep(1000))
  STEP("until_off", while (tl_is_recording()) usleep(1000))
  return 0;
}

static void run_steps(void) {  // NOLINT(misc-no-recursion)
  while (*next_step != NULL) {
    char* name = *next_step++;
    if (strcmp(name, "}") == 0) return;
    char* text = name + strcspn(name, "=");
    if (*text != '\0') *text++ = '\0';
    const long number = strtol(text, NULL, 10);
    if (!set_option(name, text, number) && !record(name, text, number) &&
        !act(name, text, number) && !wait_for_recorder(name)) {
      fprintf(stderr, "no step is named %s\n", name);
      exit(2);
    }
  }
}

int main(int argc, char** argv) {
  (void)argc;
  options = tl_start_defaults();
  next_step = argv + 1;
  run_steps();
}

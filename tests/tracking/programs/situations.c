// Transactions and fibers in the places where programs put them.

#define _GNU_SOURCE  // NOLINT(bugprone-reserved-identifier)
#define TICKLINE_FIBERS

#include <dlfcn.h>
#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <tickline/transactions.h>
#include <ucontext.h>
#include <unistd.h>

static void on_a_new_thread(void* (*function)(void*), void* argument) {
  pthread_t thread;
  if (pthread_create(&thread, NULL, function, argument) != 0) abort();
  pthread_join(thread, NULL);
}

static void crash(void) {
  TL_ACTION("tap");
  { TL_STEP("done"); }
  TL_STEP("doomed");
  tl_attribute_int("last words", 1);
  raise(SIGKILL);
}

static void* print_ids(void* unused) {
  for (int index = 0; index < 100; ++index) {
    TL_ACTION("tap");
    const tl_context context = tl_current_context();
    printf("%016" PRIx64 " %016" PRIx64 " %016" PRIx64 "\n", context.trace_high, context.trace_low,
           context.step);
  }
  fflush(stdout);
  return unused;
}

static void ids(void) {
  print_ids(NULL);
  on_a_new_thread(print_ids, NULL);
  on_a_new_thread(print_ids, NULL);
  for (int child = 0; child < 4; ++child) {
    // A raw clone runs no fork handlers.
    if ((child % 2 == 0 ? fork() : syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0)) == 0) {
      print_ids(NULL);
      _exit(0);
    }
    wait(NULL);
  }
  print_ids(NULL);
}

static void forks(void) {
  TL_ACTION("tap");
  if (fork() == 0) {
    TL_STEP("in child");
    return;
  }
  wait(NULL);
  TL_STEP("in parent");
}

static void pauses(void) {
  TL_ACTION("tap");
  tl_step before = tl_step_begin("before", TL_CATEGORY_APP);
  tl_pause_recording();
  tl_step_end(&before);
  tl_step during = tl_step_begin("during", TL_CATEGORY_APP);
  tl_resume_recording();
  tl_step_end(&during);
}

static void many_names(void) {
  TL_ACTION("tap");
  for (int index = 0; index < 20000; ++index) {
    char url[32];
    snprintf(url, sizeof url, "GET /users/%d", index);
    TL_STEP(url);
  }
  TL_ZONE("a later zone");
  TL_STEP("a later literal");
}

static void flood(void) {
  for (int index = 0; index < 50000; ++index) {
    TL_ACTION("tap");
    TL_STEP("work");
  }
}

static void plugin(const char* path) {
  uint64_t (*add_step)(void);
  void* library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  if (library == NULL) abort();
  *(void**)&add_step = dlsym(library, "add_step");
  TL_ACTION("tap");
  puts(add_step() == tl_current_context().trace_low ? "shared" : "apart");
  dlclose(library);
}

static void* end_spans(void* unused) {
  for (uint64_t id = 0; id < 1000; ++id) TL_SPAN_END(id);
  return unused;
}

static void spans(void) {
  for (uint64_t id = 0; id < 1000; ++id) TL_SPAN_BEGIN("request", id);
  on_a_new_thread(end_spans, NULL);
}

typedef struct Fiber {
  ucontext_t machine;
  ucontext_t* scheduler;
  tl_fiber tracked;
  char stack[64 << 10];
} Fiber;

static Fiber fibers[2];
static int zones_per_turn;

static void yield(Fiber* fiber) {
  tl_fiber_switch(&fiber->tracked, NULL);
  swapcontext(&fiber->machine, fiber->scheduler);
}

static void fiber_body(int index) {
  Fiber* fiber = &fibers[index];
  {
    TL_ACTION(index == 0 ? "left" : "right");
    TL_ZONE("outer");
    for (int turn = 0; turn < 3; ++turn) {
      TL_ZONEF("turn %d", turn);
      yield(fiber);
      for (int count = 0; count < zones_per_turn; ++count) {
        TL_ZONE("leaf");
      }
      TL_STEP("resumed");
    }
  }
  if (index == 1) TL_ENTER("left open");
  yield(fiber);
}

static void* run_each_fiber(void* unused) {
  ucontext_t scheduler;
  TL_ZONE("scheduler");
  for (volatile int index = 0; index < 2; ++index) {
    fibers[index].scheduler = &scheduler;
    tl_fiber_switch(NULL, &fibers[index].tracked);
    swapcontext(&scheduler, &fibers[index].machine);
    if (tl_current_context().trace_low != 0) abort();
    TL_ZONE("between");
  }
  return unused;
}

static void make_fiber(int index, const char* name) {
  Fiber* fiber = &fibers[index];
  getcontext(&fiber->machine);
  fiber->machine.uc_stack = (stack_t){.ss_sp = fiber->stack, .ss_size = sizeof fiber->stack};
  makecontext(&fiber->machine, (void (*)(void))fiber_body, 1, index);
  tl_fiber_init(&fiber->tracked, name);
}

// The main thread has the first and the last turn, so its chunk is out of order either way.
static void move_fibers(int leaves) {
  zones_per_turn = leaves;
  make_fiber(0, "first");
  make_fiber(1, "second");
  run_each_fiber(NULL);
  on_a_new_thread(run_each_fiber, NULL);
  on_a_new_thread(run_each_fiber, NULL);
  run_each_fiber(NULL);
  tl_fiber_destroy(&fibers[0].tracked);
  tl_fiber_destroy(&fibers[1].tracked);
}

int main(int argc, char** argv) {
  const char* name = argc > 1 ? argv[1] : "";
  if (strcmp(name, "crash") == 0) crash();
  if (strcmp(name, "ids") == 0) ids();
  if (strcmp(name, "forks") == 0) forks();
  if (strcmp(name, "pauses") == 0) pauses();
  if (strcmp(name, "many_names") == 0) many_names();
  if (strcmp(name, "flood") == 0) flood();
  if (strcmp(name, "spans") == 0) spans();
  if (strcmp(name, "plugin") == 0 && argc > 2) plugin(argv[2]);
  if (strcmp(name, "fibers") == 0 && argc > 2) move_fibers((int)strtol(argv[2], NULL, 10));
  return 0;
}

#include "runtime/ring/crash.h"

#include <errno.h>
#include <signal.h>

#include "runtime/platform/platform.h"
#include "runtime/ring/ring.h"

enum { kStackBytes = 128 << 10 };

static struct Caught {
  int number;
  const char* name;
  struct sigaction replaced;
} caught[] = {{.number = SIGSEGV, .name = "SIGSEGV"},
              {.number = SIGBUS, .name = "SIGBUS"},
              {.number = SIGILL, .name = "SIGILL"},
              {.number = SIGFPE, .name = "SIGFPE"},
              {.number = SIGABRT, .name = "SIGABRT"}};

static void restore_default(int number) {
  const struct sigaction action = {.sa_handler = SIG_DFL};
  sigaction(number, &action, NULL);
}

static void on_crash(int number, siginfo_t* info, void* context) {
  const struct Caught* entry = caught;
  while (entry->number != number) ++entry;
  const int saved_errno = errno;
  tl_rt_save_for_crash(entry->name);
  errno = saved_errno;

  const struct sigaction* replaced = &entry->replaced;
  const bool is_fault = info->si_code > 0 && number != SIGABRT;
  if (replaced->sa_handler == SIG_IGN && !is_fault) return;
  if (replaced->sa_handler == SIG_DFL || replaced->sa_handler == SIG_IGN) {
    restore_default(number);
    // A fault comes again by itself, so a core dump has its real place and address.
    if (!is_fault || number == SIGBUS) raise(number);
    return;
  }
  if (((unsigned)replaced->sa_flags & SA_RESETHAND) != 0) restore_default(number);
  if ((replaced->sa_flags & SA_SIGINFO) != 0) return replaced->sa_sigaction(number, info, context);
  replaced->sa_handler(number);
}

// A handler cannot run on a stack that has overflowed.
static void give_this_thread_a_second_stack(void) {
  stack_t stack;
  if (sigaltstack(NULL, &stack) != 0 || (stack.ss_flags & SS_DISABLE) == 0) return;
  stack = (stack_t){.ss_sp = tl_rt_map_zeros(kStackBytes), .ss_size = kStackBytes};
  if (stack.ss_sp != NULL) sigaltstack(&stack, NULL);
}

void tl_rt_catch_crashes(void) {
  give_this_thread_a_second_stack();
  for (size_t index = 0; index < sizeof caught / sizeof *caught; ++index) {
    struct Caught* entry = &caught[index];
    sigaction(entry->number, NULL, &entry->replaced);
    const struct sigaction action = {
        .sa_sigaction = on_crash,
        .sa_mask = entry->replaced.sa_mask,
        .sa_flags =
            SA_SIGINFO | SA_ONSTACK | (entry->replaced.sa_flags & (SA_NODEFER | SA_RESTART))};
    sigaction(entry->number, &action, NULL);
  }
}

#include "preload/threads/names.h"

#include <pthread.h>
#include <stdarg.h>
#include <string.h>
#include <sys/prctl.h>

#include "preload/core/start.h"
#include "preload/core/wrap.h"

enum { kNameBytes = 16 };

DECLARE_ORIGINAL(prctl);

static char process_name[kNameBytes];
static uint32_t renamings;
static __thread uint32_t seen_renamings;
// Only a change is told, so that a name from TL_THREAD stays.
static __thread char seen_name[kNameBytes];

void start_thread_names(void) {
  ORIGINAL(prctl)(PR_GET_NAME, process_name);
  // It gives the thread its track, and so its states, from the start.
  if (tl_is_recording() && tl_impl_load_cursor()->words == NULL) tl_thread("main");
}

void name_new_thread(void) {
  seen_renamings = __atomic_load_n(&renamings, __ATOMIC_ACQUIRE);
  ORIGINAL(prctl)(PR_GET_NAME, seen_name);
  tl_thread(seen_name);
}

void refresh_thread_name(void) {
  const uint32_t latest = __atomic_load_n(&renamings, __ATOMIC_ACQUIRE);
  if (latest == seen_renamings) return;
  seen_renamings = latest;
  char name[kNameBytes] = "";
  ORIGINAL(prctl)(PR_GET_NAME, name);
  if (strcmp(name, seen_name[0] != '\0' ? seen_name : process_name) == 0) return;
  memcpy(seen_name, name, sizeof name);
  tl_thread(name);
}

static void note_renaming(bool is_of_this_thread) {
  __atomic_fetch_add(&renamings, 1, __ATOMIC_RELEASE);
  if (is_of_this_thread && is_active()) thread_is_recorded();
}

WRAPPER(int, pthread_setname_np, pthread_t thread, const char* name) {
  const int result = ORIGINAL(pthread_setname_np)(thread, name);
  if (result == 0) note_renaming(pthread_equal(thread, pthread_self()) != 0);
  return result;
}

EXPORTED int prctl(int option, ...) {
  va_list list;
  va_start(list, option);
  unsigned long words[4];
  for (int index = 0; index < 4; ++index) words[index] = va_arg(list, unsigned long);
  va_end(list);
  const int result = ORIGINAL(prctl)(option, words[0], words[1], words[2], words[3]);
  if (option == PR_SET_NAME && result == 0) note_renaming(true);
  return result;
}

#include "runtime/remote/hand_over.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/process.h"
#include "runtime/remote/spool_folder.h"

// Beyond this, the oldest have most likely been removed. The next start offers any that were not.
enum { kMaxWaitingFiles = 16384 };

typedef struct Waiting {
  struct Waiting* next;
  TlSpoolName name;
} Waiting;

static struct HandOver {
  TlMutex mutex;
  TlCondition call_ended;
  tl_spool_callback callback;
  void* user;
  Waiting* first;
  Waiting* last;
  uint64_t added_count;
  uint64_t taken_count;
  uint64_t calling_thread;  // 0 between calls.
  uint64_t called_number;   // The `taken_count` before the file of that call.
  bool has_thread;
  bool is_muted;  // Under the sender's lock.
} state;

static TlSpoolName take_first(void) {
  Waiting* first = state.first;
  const TlSpoolName name = first->name;
  state.first = first->next;
  ++state.taken_count;
  free(first);
  return name;
}

static void* call_for_each(void* unused) {
  char path[sizeof tl_rt_process.settings.remote.spool_folder + sizeof(TlSpoolName)];
  tl_rt_lock(&state.mutex);
  while (state.first != NULL) {
    state.called_number = state.taken_count;
    const TlSpoolName name = take_first();
    const tl_spool_callback callback = state.callback;
    void* const user = state.user;
    state.calling_thread = tl_rt_thread_id();
    tl_rt_unlock(&state.mutex);
    snprintf(path, sizeof path, "%s/%s", tl_rt_process.settings.remote.spool_folder, name.text);
    if (tl_rt_path_exists(path)) callback(path, user);
    tl_rt_lock(&state.mutex);
    state.calling_thread = 0;
    tl_rt_wake_all(&state.call_ended);
  }
  state.has_thread = false;
  tl_rt_unlock(&state.mutex);
  return unused;
}

// The mutex is held.
static void wait_for_files_so_far(void) {
  if (state.calling_thread == tl_rt_thread_id()) return;
  const uint64_t count = state.added_count;
  while (state.has_thread &&
         (state.calling_thread != 0 ? state.called_number : state.taken_count) < count) {
    tl_rt_await(&state.call_ended, &state.mutex);
  }
}

static void replace_callback(tl_spool_callback callback, void* user) {
  while (state.first != NULL) take_first();
  tl_rt_wake_all(&state.call_ended);
  state.callback = callback;
  state.user = user;
}

static bool is_waiting(const char* name) {
  for (const Waiting* file = state.first; file != NULL; file = file->next) {
    if (strcmp(file->name.text, name) == 0) return true;
  }
  return false;
}

void tl_rt_reset_hand_over(void) {
  state = (struct HandOver){0};
}

void tl_rt_set_spool_callback(tl_spool_callback callback, void* user) {
  tl_rt_lock(&state.mutex);
  replace_callback(callback, user);
  wait_for_files_so_far();
  tl_rt_unlock(&state.mutex);
}

void tl_rt_stop_hand_over(void) {
  tl_rt_lock(&state.mutex);
  replace_callback(NULL, NULL);
  tl_rt_unlock(&state.mutex);
}

void tl_rt_mute_hand_over(bool is_muted) {
  state.is_muted = is_muted;
}

void tl_rt_hand_over(const char* name) {
  if (state.is_muted) return;
  tl_rt_lock(&state.mutex);
  Waiting* file = state.callback != NULL && !is_waiting(name) ? calloc(1, sizeof *file) : NULL;
  if (file != NULL) {
    memcpy(file->name.text, name, strlen(name) + 1);
    if (state.added_count - state.taken_count == kMaxWaitingFiles) take_first();
    *(state.first == NULL ? &state.first : &state.last->next) = file;
    state.last = file;
    ++state.added_count;
    if (!state.has_thread)
      state.has_thread = tl_rt_start_thread(call_for_each, "tickline-spool", 0);
  }
  tl_rt_unlock(&state.mutex);
}

void tl_rt_wait_for_hand_over(void) {
  tl_rt_lock(&state.mutex);
  wait_for_files_so_far();
  tl_rt_unlock(&state.mutex);
}

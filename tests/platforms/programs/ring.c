// Starts a ring long after its library and its plug-in have found no recorder.

#include <string.h>
#include <tickline/flight.h>
#include <tickline/remote.h>
#include <tickline/start.h>
#include <tickline/tickline.h>

#include "system.h"

#ifndef _WIN32
#include <sys/resource.h>
#endif

void engine_work(void);

static void start_ring(void) {
  tl_start_options options = tl_start_defaults();
#ifdef _WIN32
  char folder[1024];
  CHECK(WideCharToMultiByte(CP_UTF8, 0, _wgetenv(L"RING_FOLDER"), -1, folder, sizeof folder, NULL,
                            NULL));
  options.folder = folder;
#else
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  options.folder = getenv("RING_FOLDER");
#endif
  options.keep_ns = options.after_ns = INT64_C(600000000000);
  options.save_on |= TL_SAVE_ON_CRASH;
  CHECK(tl_start_recording(&options) == TL_START_OK);
  CHECK(tl_start_recording(&options) == TL_START_BUSY);
}

// The runtime must not ask the plug-in that is gone for this thread's name.
static void record_on_new_thread(void) {
  TL_ZONE("after the plug-in");
}

static void* plugin;
static int* volatile nowhere;

static void name_thread_in_plugin(void) {
  find_function(plugin, "plugin_name_thread")();
}

int main(int count, char** words) {
  CHECK(count == 2);
  if (strcmp(words[1], "attach") == 0) return tl_allow_attach() != TL_START_UNSUPPORTED;
  TL_THREAD("main");
  plugin = load_plugin("./first.plugin");
  join_thread(start_thread(name_thread_in_plugin));
  engine_work();

  start_ring();
  for (int round = 0; round < 100; ++round) {
    TL_ZONE("kept");
    engine_work();
  }
  find_function(plugin, "plugin_work")();
  unload_plugin(plugin);
  CHECK(!is_loaded("./first.plugin"));
  join_thread(start_thread(record_on_new_thread));

  if (strcmp(words[1], "trigger") != 0) {
    TL_ZONE("fatal");
    if (strcmp(words[1], "abort") == 0) abort();
    *nowhere = 0;
  }
  tl_hold_triggers();
  tl_trigger("held off");
  tl_release_triggers();
  tl_trigger("stutter");
  CHECK(tl_spool_finish_file());
  return 0;
}

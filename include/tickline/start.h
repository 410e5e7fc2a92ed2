// Recordings that the program starts or allows by itself. See docs/ring.md and docs/attach.md.

#ifndef TICKLINE_START_H
#define TICKLINE_START_H

#include <stdint.h>
#include <string.h>

#include "detail/compiler.h"

typedef enum tl_start_result {
  TL_START_OK = 0,
  TL_START_BUSY = 1,  // The process has a recording, or allows one, already.
  TL_START_BAD_OPTIONS = 2,
  TL_START_NO_RESOURCES = 3,  // No memory, thread or socket.
  TL_START_UNSUPPORTED = 4    // Not on this platform, or the build has TICKLINE_DISABLE.
} tl_start_result;

// What saves a ring, besides a trigger that the program calls.
#define TL_SAVE_ON_HITCH 1u  // A frame over its set's budget.
#define TL_SAVE_ON_UNDERRUN 2u
#define TL_SAVE_ON_CRASH 4u  // Installs handlers, which go on to those that they replace.
#define TL_SAVE_ON_EXIT 8u

// Get it from tl_start_defaults(). Later versions append fields. The texts are copied.
typedef struct tl_start_options {
  uint32_t size_bytes;
  uint32_t save_on;
  const char* folder;           // For spool files.
  const char* connect;          // A recorder's HOST:PORT. Only without a ring.
  const char* token;            // That recorder's secret.
  const char* service;          // The process's name in a capture.
  int64_t keep_ns;              // The ring's length. With 0 there is none, and all is written.
  int64_t after_ns;             // How long a file goes on after its trigger.
  int64_t rest_ns;              // After a save, only calls, a crash and the exit save for so long.
  int64_t slow_transaction_ns;  // A longer one saves the ring. 0 for none.
  uint64_t keep_bytes;          // The ring's memory.
  uint64_t buffer_bytes;        // The most memory for events that are not packed yet.
  uint64_t folder_bytes;        // These two cap the folder: the oldest files go. Without a ring
  uint64_t max_files;           // only the bytes count.
} tl_start_options;

TL_IMPL_INLINE tl_start_options tl_start_defaults(void) {
  tl_start_options options;
  memset(&options, 0, sizeof options);
  options.size_bytes = sizeof options;
  options.save_on = TL_SAVE_ON_HITCH | TL_SAVE_ON_UNDERRUN;
  options.keep_ns = INT64_C(10000000000);
  options.after_ns = INT64_C(1000000000);
  options.rest_ns = INT64_C(10000000000);
  options.keep_bytes = 16u << 20;
  options.buffer_bytes = 16u << 20;
  options.folder_bytes = 128u << 20;
  options.max_files = 10;
  return options;
}

// Any thread of any module may call these at any time, but not in a signal handler. Bad options
// and a lack of resources also give a line on stderr.

// Records the whole process from now to its end.
TL_IMPL_API tl_start_result tl_start_recording(const tl_start_options* options);
// Lets `tickline record --attach` of the same user record the process. It starts one thread.
TL_IMPL_API tl_start_result tl_allow_attach(void);

#ifdef TICKLINE_DISABLE
TL_IMPL_API tl_start_result tl_start_recording(const tl_start_options* options) {
  (void)options;
  return TL_START_UNSUPPORTED;
}
TL_IMPL_API tl_start_result tl_allow_attach(void) {
  return TL_START_UNSUPPORTED;
}
#endif

#endif

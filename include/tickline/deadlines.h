// Lets a server meet a deadline that runs from the user's action to the user's screen. For C99 and
// C++17. Nothing here needs a recorder.
//
//   tl_estimate left;
//   if (tl_time_left(1200000000, response_bytes, &left) != TL_DEADLINE_OK) left.ns = usual_ns;
//   improve_answer_for(left.ns);

#ifndef TICKLINE_DEADLINES_H
#define TICKLINE_DEADLINES_H

#include <stddef.h>
#include <stdint.h>

#include "detail/compiler.h"

typedef enum tl_deadline_status {
  TL_DEADLINE_OK = 0,
  TL_DEADLINE_NO_TRANSACTION = 1,  // This thread is not serving a request.
  // The caller is not tracked, or nothing is known yet of its clock or distance. The estimate is
  // still given, as a bound: at least this much has elapsed, and at most this much is left.
  TL_DEADLINE_START_UNKNOWN = 2,
  TL_DEADLINE_NO_MODEL = 3,
  TL_DEADLINE_DISABLED = 4,  // By TICKLINE_DISABLE.
  // Why a model was not loaded.
  TL_DEADLINE_UNREADABLE = 5,  // errno has the cause.
  TL_DEADLINE_NOT_A_MODEL = 6,
  TL_DEADLINE_MODEL_DAMAGED = 7,
  TL_DEADLINE_MODEL_TOO_NEW = 8
} tl_deadline_status;

typedef struct tl_estimate {
  int64_t ns;
  int64_t error_ns;  // How far off it may be, either way. Negative if that is unknown.
} tl_estimate;

// These three ask about the request that the calling thread serves. They take no lock and make no
// system call. Where there is no answer, the estimate is 0 with an unknown error.

// Since the user's action. The error is the bound on the difference between the two clocks.
TL_IMPL_API tl_deadline_status tl_time_elapsed(tl_estimate* elapsed);
// From sending a response of this size until the client has updated its screen. In training, nine
// of ten like responses were within the error, for the downlink and for the client's work.
TL_IMPL_API tl_deadline_status tl_predict_remaining(int64_t response_bytes, tl_estimate* remaining);
// The target less the two above: how long the server can go on. Negative if it is late already.
TL_IMPL_API tl_deadline_status tl_time_left(int64_t target_ns, int64_t response_bytes,
                                            tl_estimate* left);

// Loads what `tickline train` wrote, as TICKLINE_MODEL=PATH does at the start. Other threads may be
// predicting meanwhile. After a failure the earlier model stays.
TL_IMPL_API tl_deadline_status tl_load_model(const char* path);
TL_IMPL_API tl_deadline_status tl_load_model_bytes(const void* bytes, size_t size_bytes);
TL_IMPL_API int tl_has_model(void);

// One line for a log. It is never freed.
TL_IMPL_API const char* tl_deadline_status_text(tl_deadline_status status);

#ifdef TICKLINE_DISABLE
TL_IMPL_API tl_deadline_status tl_time_elapsed(tl_estimate* elapsed) {
  elapsed->ns = 0;
  elapsed->error_ns = -1;
  return TL_DEADLINE_DISABLED;
}
TL_IMPL_API tl_deadline_status tl_predict_remaining(int64_t response_bytes,
                                                    tl_estimate* remaining) {
  (void)response_bytes;
  return tl_time_elapsed(remaining);
}
TL_IMPL_API tl_deadline_status tl_time_left(int64_t target_ns, int64_t response_bytes,
                                            tl_estimate* left) {
  (void)target_ns;
  return tl_predict_remaining(response_bytes, left);
}
TL_IMPL_API tl_deadline_status tl_load_model(const char* path) {
  (void)path;
  return TL_DEADLINE_DISABLED;
}
TL_IMPL_API tl_deadline_status tl_load_model_bytes(const void* bytes, size_t size_bytes) {
  (void)bytes, (void)size_bytes;
  return TL_DEADLINE_DISABLED;
}
TL_IMPL_API int tl_has_model(void) {
  return 0;
}
TL_IMPL_API const char* tl_deadline_status_text(tl_deadline_status status) {
  (void)status;
  return "the program was built with TICKLINE_DISABLE";
}
#endif

#endif

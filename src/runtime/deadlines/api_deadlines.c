// The entry points of deadlines.h.

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/deadlines/loaded_model.h"
#include "runtime/http/serving.h"
#include "runtime/platform/platform.h"
#include "runtime/platform/platform_io.h"
#include "tickline/deadlines.h"

static const tl_estimate kNoEstimate = {0, -1};

// The times come from a client, and the target from the caller: neither may overflow.
static int64_t minus(int64_t from_ns, int64_t less_ns) {
  int64_t difference_ns;
  if (!__builtin_sub_overflow(from_ns, less_ns, &difference_ns)) return difference_ns;
  return less_ns > 0 ? INT64_MIN : INT64_MAX;
}

tl_deadline_status tl_time_elapsed(tl_estimate* elapsed) {
  *elapsed = kNoEstimate;
  TlServing serving;
  if (!tl_rt_serving(&serving)) return TL_DEADLINE_NO_TRANSACTION;
  const int64_t elapsed_ns = minus(tl_rt_monotonic_ns(), serving.action_ns);
  *elapsed = (tl_estimate){elapsed_ns > 0 ? elapsed_ns : 0, serving.action_error_ns};
  return elapsed->error_ns >= 0 ? TL_DEADLINE_OK : TL_DEADLINE_START_UNKNOWN;
}

tl_deadline_status tl_predict_remaining(int64_t response_bytes, tl_estimate* remaining) {
  *remaining = kNoEstimate;
  const TlLoadedModel* model = tl_rt_loaded_model();
  if (!model->exists()) return TL_DEADLINE_NO_MODEL;
  TlServing serving;
  if (!tl_rt_serving(&serving)) return TL_DEADLINE_NO_TRANSACTION;
  const TlSituation situation = {
      .numbers = {[kTlResponseBytes] = response_bytes > 0 ? (float)response_bytes : 0,
                  [kTlRoundTripNs] = (float)serving.round_trip_ns,
                  [kTlConnectionBytes] = (float)serving.connection_bytes},
      .names = {[kTlTransactionName] = serving.transaction_hash,
                [kTlDeviceName] = serving.device_hash,
                [kTlNetworkName] = serving.network_hash}};
  const TlPrediction prediction = model->predict_remaining(&situation);
  *remaining = (tl_estimate){prediction.ns, prediction.error_ns};
  return TL_DEADLINE_OK;
}

tl_deadline_status tl_time_left(int64_t target_ns, int64_t response_bytes, tl_estimate* left) {
  tl_estimate remaining, elapsed;
  *left = kNoEstimate;
  tl_deadline_status status = tl_predict_remaining(response_bytes, &remaining);
  if (status != TL_DEADLINE_OK) return status;
  status = tl_time_elapsed(&elapsed);
  if (status == TL_DEADLINE_NO_TRANSACTION) return status;
  left->ns = minus(minus(target_ns, elapsed.ns), remaining.ns);
  if (elapsed.error_ns >= 0) left->error_ns = minus(elapsed.error_ns, -remaining.error_ns);
  return status;
}

tl_deadline_status tl_load_model_bytes(const void* bytes, size_t size_bytes) {
  switch (tl_rt_loaded_model()->load(bytes, bytes != NULL ? size_bytes : 0)) {
    case kTlModelForeign:
      return TL_DEADLINE_NOT_A_MODEL;
    case kTlModelTooNew:
      return TL_DEADLINE_MODEL_TOO_NEW;
    case kTlModelDamaged:
      return TL_DEADLINE_MODEL_DAMAGED;
    case kTlModelSound:
      break;
  }
  return TL_DEADLINE_OK;
}

tl_deadline_status tl_load_model(const char* path) {
  if (path == NULL) errno = EINVAL;
  FILE* file = path != NULL ? tl_rt_open_to_read(path) : NULL;
  if (file == NULL) return TL_DEADLINE_UNREADABLE;
  const size_t capacity_bytes = sizeof(TlModel) + 1;
  unsigned char* bytes = malloc(capacity_bytes);
  tl_deadline_status status = TL_DEADLINE_UNREADABLE;
  if (bytes != NULL) {
    const size_t size_bytes = fread(bytes, 1, capacity_bytes, file);
    if (!ferror(file)) status = tl_load_model_bytes(bytes, size_bytes);
  }
  const int cause = errno;
  free(bytes);
  fclose(file);
  errno = cause;
  return status;
}

int tl_has_model(void) {
  return tl_rt_loaded_model()->exists();
}

const char* tl_deadline_status_text(tl_deadline_status status) {
  switch (status) {
    case TL_DEADLINE_OK:
      return "no error";
    case TL_DEADLINE_NO_TRANSACTION:
      return "this thread is not serving a request";
    case TL_DEADLINE_START_UNKNOWN:
      return "the request does not tell when the user acted";
    case TL_DEADLINE_NO_MODEL:
      return "no model is loaded: set TICKLINE_MODEL to a file from `tickline train`";
    case TL_DEADLINE_DISABLED:
      return "the program was built with TICKLINE_DISABLE";
    case TL_DEADLINE_UNREADABLE:
      return "the model cannot be read";
    case TL_DEADLINE_NOT_A_MODEL:
      return "this is not a model from `tickline train`";
    case TL_DEADLINE_MODEL_DAMAGED:
      return "the model is damaged or cut short";
    case TL_DEADLINE_MODEL_TOO_NEW:
      return "the model is from a later Tickline than this program was built with";
  }
  return "unknown status";
}

// Only a program that uses deadlines links this. A later plug-in leaves the model as it is. There
// is no caller to take a failure.
__attribute__((constructor(101))) static void load_named_model(void) {
  const char* path = tl_rt_variable("TICKLINE_MODEL");
  if (!tl_rt_keeps_model() || *path == '\0') return;
  const int saved_errno = errno;
  const tl_deadline_status status = tl_load_model(path);
  if (status != TL_DEADLINE_OK) {
    fprintf(stderr, "tickline: TICKLINE_MODEL=%s: %s\n", path,
            status == TL_DEADLINE_UNREADABLE ? strerror(errno) : tl_deadline_status_text(status));
  }
  errno = saved_errno;
}

#include "runtime/late/options.h"

#include <stddef.h>

#include "runtime/platform/platform.h"

enum {
  kFirstVersionBytes = offsetof(tl_start_options, max_files) + sizeof(uint64_t),
  kMaxOptionsBytes = 4096,
  kLeastBytes = 256 << 10,
  kMostBytes = 1 << 30,
  kKnownTriggers = TL_SAVE_ON_HITCH | TL_SAVE_ON_UNDERRUN | TL_SAVE_ON_CRASH | TL_SAVE_ON_EXIT,
};
static const int64_t kLongestNs = INT64_C(1000000000) * 3600 * 24 * 365;

static bool is_given(const char* text) {
  return text != NULL && *text != '\0';
}

// Returns false if it does not fit.
static bool copy_text(const char* text, char* target, size_t capacity_bytes) {
  if (!is_given(text)) return true;
  if (strlen(text) >= capacity_bytes) return false;
  memcpy(target, text, strlen(text) + 1);
  return true;
}

static bool is_duration(int64_t duration_ns) {
  return duration_ns >= 0 && duration_ns <= kLongestNs;
}

static const char* take_ring(const tl_start_options* options, TlRingSettings* ring) {
  if (is_given(options->connect)) return "a ring cannot connect; set keep_ns to 0";
  if (options->keep_bytes < kLeastBytes || options->keep_bytes > kMostBytes)
    return "keep_bytes is not from 256KiB to 1GiB";
  if (options->folder_bytes < 2 * options->keep_bytes)
    return "folder_bytes is less than twice keep_bytes";
  if (options->max_files == 0) return "max_files is 0";
  if ((options->save_on & ~(uint32_t)kKnownTriggers) != 0) return "save_on has an unknown bit";
  *ring = (TlRingSettings){.keep_ns = options->keep_ns,
                           .after_ns = options->after_ns,
                           .rest_ns = options->rest_ns,
                           .slow_transaction_ns = options->slow_transaction_ns,
                           .keep_bytes = options->keep_bytes,
                           .max_files = options->max_files,
                           .save_on = options->save_on};
  return NULL;
}

static const char* take_destinations(const tl_start_options* options, TlRemoteSettings* remote) {
  if (!is_given(options->folder) && !is_given(options->connect))
    return "neither folder nor connect is given";
  if (is_given(options->folder) &&
      !tl_rt_full_path(options->folder, remote->spool_folder, sizeof remote->spool_folder)) {
    return "the folder's full path is too long or not known";
  }
  if (is_given(options->connect) && !tl_rt_parse_address(options->connect, remote))
    return "connect is not HOST:PORT, such as 10.0.0.5:7420 or [::1]:7420";
  if (!copy_text(options->token, remote->token, sizeof remote->token)) return "token is too long";
  if (options->folder_bytes < kLeastBytes || options->folder_bytes > INT64_MAX / 2)
    return "folder_bytes is not a size of 256KiB or more";
  remote->spool_limit_bytes = options->folder_bytes;
  remote->spool_file_bytes = options->folder_bytes / 16;
  return NULL;
}

// The caller's struct may be of an earlier version or of a later one.
static const char* read_any_version(const tl_start_options* given, tl_start_options* options) {
  const size_t bytes = given->size_bytes;
  if (bytes < kFirstVersionBytes || bytes > kMaxOptionsBytes)
    return "the options do not come from tl_start_defaults()";
  for (size_t at = sizeof *options; at < bytes; ++at) {
    if (((const char*)given)[at] != 0) return "an option is newer than this runtime";
  }
  *options = tl_start_defaults();
  memcpy(options, given, bytes < sizeof *options ? bytes : sizeof *options);
  return NULL;
}

const char* tl_rt_take_options(const tl_start_options* given, TlSettings* settings) {
  tl_start_options options;
  const char* fault = read_any_version(given, &options);
  if (fault != NULL) return fault;
  if (!is_duration(options.keep_ns) || !is_duration(options.after_ns) ||
      !is_duration(options.rest_ns) || !is_duration(options.slow_transaction_ns)) {
    return "a duration is negative, or over a year";
  }
  if (options.buffer_bytes < kLeastBytes || options.buffer_bytes > kMostBytes)
    return "buffer_bytes is not from 256KiB to 1GiB";
  tl_rt_reset_settings(settings);
  settings->is_remote = settings->is_from_call = true;
  settings->buffer_bytes = options.buffer_bytes;
  if (!copy_text(options.service, settings->service, sizeof settings->service))
    return "service is too long";
  fault = take_destinations(&options, &settings->remote);
  return fault == NULL && options.keep_ns != 0 ? take_ring(&options, &settings->remote.ring)
                                               : fault;
}

// What the environment or a call asks of the runtime. wire/handshake.h describes the values of a
// recorder on this machine, and docs/remote.md the others.

#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "wire/handshake.h"
#include "wire/stream.h"

// As in tickline/start.h.
typedef struct TlRingSettings {
  int64_t keep_ns;  // 0 if there is no ring.
  int64_t after_ns;
  int64_t rest_ns;
  int64_t slow_transaction_ns;
  uint64_t keep_bytes;
  uint64_t max_files;
  uint32_t save_on;
} TlRingSettings;

typedef struct TlRemoteSettings {
  TlRingSettings ring;
  uint64_t spool_limit_bytes;
  uint64_t spool_file_bytes;
  uint16_t port;
  char host[256];  // Empty without a recorder.
  char token[kTlMaxStreamTokenBytes + 1];
  char spool_folder[2048];  // Absolute, or empty.
} TlRemoteSettings;

typedef struct TlSettings {
  char socket_name[64];
  char socket_path[64];
  char token[kTlTokenBytes + 1];
  char group_rules[kTlMaxGroupRuleBytes + 1];
  uint64_t recorder_pid;
  uint64_t buffer_bytes;
  bool lossless;
  bool avoid_counter;
  bool hides_arguments;
  char service[kTlMaxServiceBytes];
  bool is_remote;  // The process drains itself, and of the above only the buffer, clock and service
                   // hold.
  TlRemoteSettings remote;
  bool is_attachable;  // Recorders come and go, and the same three hold.
  bool is_from_call;
} TlSettings;

// Each returns false if nobody asked for such a recording.
bool tl_rt_read_local_settings(TlSettings* settings);
bool tl_rt_read_remote_settings(TlSettings* settings);
bool tl_rt_environment_allows_attach(void);

// These two replace all that was set.
void tl_rt_read_attach_settings(TlSettings* settings);
void tl_rt_reset_settings(TlSettings* settings);
bool tl_rt_parse_address(const char* text, TlRemoteSettings* remote);

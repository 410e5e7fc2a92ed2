// What the environment asks of the runtime. wire/handshake.h describes the values.

#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "wire/handshake.h"

typedef struct TlSettings {
  char socket_name[64];
  char socket_path[64];
  char token[kTlTokenBytes + 1];
  char group_rules[kTlMaxGroupRuleBytes + 1];
  uint64_t recorder_pid;
  uint64_t buffer_bytes;
  bool lossless;
  bool avoid_counter;
} TlSettings;

// Returns false if nobody asked for a recording.
bool tl_rt_read_settings(TlSettings* settings);

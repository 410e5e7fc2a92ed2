// How a recorder attaches to a running process that has allowed it.
//
// The process listens on an abstract SOCK_SEQPACKET socket that is named for its pid.
//
//   recorder  connects, and checks the peer's pid and user
//   process   checks the peer's user; sends a TlAttachAnswer; hangs up unless that says yes
//   recorder  sends a TlAttachRequest
//   process   sends another TlAttachAnswer, and the TlHello of handshake.h with its segment
//
// The process records until the connection closes. It has one segment for all its recordings, since
// a thread may be writing to a chunk at any time. Fields are only ever appended.

#pragma once

#include "wire/handshake.h"

#define TL_ATTACH_SOCKET_PREFIX "tickline-attach-"
#define TL_ATTACH_VARIABLE "TICKLINE_ALLOW_ATTACH"

typedef enum TlAttachVerdict {
  kTlAttachYes = 0,
  kTlAttachOtherUser = 1,
  kTlAttachBusy = 2,
  kTlAttachLostSegment = 3,  // The program has closed its descriptor.
} TlAttachVerdict;

typedef struct TlAttachAnswer {
  uint32_t verdict;
  int32_t recorder_pid;  // If it is busy.
  // In the second answer. Chunks of threads with lower serial numbers are of earlier recordings.
  uint64_t first_thread;
} TlAttachAnswer;

typedef struct TlAttachRequest {
  uint32_t lossless;
  char group_rules[kTlMaxGroupRuleBytes + 4];  // As in handshake.h, padded with NULs.
} TlAttachRequest;

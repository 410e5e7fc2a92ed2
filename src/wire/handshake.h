// How a process finds a recorder on its own machine.
//
// The recorder puts a list of `key=value`, separated by commas, in the environment:
//
//   socket    the name of an abstract SOCK_SEQPACKET socket
//   path      a path to a second socket, for processes in another network namespace
//   pid       the recorder's, so that a process talks to nobody else
//   token     a secret, so that the recorder listens to nobody else
//   buffer    bytes of chunks for each process
//   lossless  1 if a thread should wait for a chunk rather than drop events
//   groups    rules, each `+`, `-` or `=` (its default) and then in hexadecimal a group's name, its
//             identifier or "all"; of those that match, the last holds
//
// A process connects, sends one TlHello with its segment's memfd attached, and hangs up. It awaits
// no answer and keeps no descriptor. A connection without a hello asks if the recorder still lives.

#pragma once

#include <stdint.h>

#include "wire/segment.h"

#define TL_RECORDER_VARIABLE "TICKLINE_RECORDER"

enum {
  kTlWireVersion = 1,
  kTlTokenBytes = 32,
  kTlMaxServiceBytes = 256,
  kTlMaxCommandBytes = 4096,
  kTlMaxGroupRuleBytes = 8192
};

typedef enum TlClockKind {
  kTlClockMonotonic = 0,  // Ticks are nanoseconds of CLOCK_MONOTONIC.
  kTlClockCounter = 1,    // Ticks come from tl_impl_read_counter().
  kTlClockKinds,
} TlClockKind;

// Followed by the command line, each word ending in a NUL.
typedef struct TlHello {
  char token[kTlTokenBytes];
  uint32_t version;
  uint32_t hello_bytes;  // Where the command line starts.
  uint32_t clock;
  int32_t error;  // The errno that kept the process from making a segment, or 0.
  uint64_t main_tid;
  uint64_t image;    // Changes with exec.
  uint64_t address;  // Of the segment in the process.
  TlSegmentLayout layout;
  char service[kTlMaxServiceBytes];  // Padded with NULs. Empty for the program's own name.
} TlHello;

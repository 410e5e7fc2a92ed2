// Names and places are written once, into an arena apart from the events, where a recorder can read
// them at any time. An event refers to one by its id: its offset in units of 16 bytes.
//
// A writer claims the first entry whose `extent` is 0 by a compare-and-swap to its own size, fills
// it, and then sets the ready bit. So the arena can always be walked, even if a writer died
// halfway.

#pragma once

#include <stdint.h>

enum {
  kTlDefinitionUnitBytes = 16,
  kTlNoRoomDefinition = 1,  // Stands for every name that came after the arena was full.
  kTlFirstDefinition = 2,
  kTlDefinitionReady = 1,  // A bit of `extent`.
  kTlMaxNameBytes = 4096,
  kTlMaxArenaBytes = 64 << 20,
};

typedef enum TlDefinitionKind {
  kTlDefinePlace = 1,     // A file, function and line, for sites that are named at run time.
  kTlDefineSite = 2,      // The name may be a path.
  kTlDefineFunction = 3,  // The name is never a path.
  kTlDefineFormat = 4,    // The name is a printf format, and may be a path.
  kTlDefineThreadName = 5,
  kTlDefineFrameSet = 6,
  kTlDefinePlot = 7,
} TlDefinitionKind;

// Followed by `argument_count` 32-bit words that only the runtime reads, and then by the name, the
// file and the function, without terminators.
typedef struct TlDefinition {
  uint32_t extent;  // The size in units << 1 | ready.
  uint32_t place;   // The definition that holds the file, function and line; 0 if this one does.
  uint32_t number;  // A line, or a plot's unit.
  uint8_t kind;
  uint8_t argument_count;
  uint16_t name_bytes;
  uint16_t file_bytes;
  uint16_t function_bytes;
  uint16_t name_was_cut;
  uint16_t reserved;
  // The rest is the runtime's own.
  uint32_t hash;
  uint32_t next_in_bucket;
  uint64_t frames_begun;
} TlDefinition;

// Names and places are written once, into an arena apart from the events, where a recorder can read
// them at any time. An event refers to one by its id: its offset in units of 16 bytes.
//
// A writer claims the first entry whose `extent` is 0 by a compare-and-swap to its own size, fills
// it, and then sets the ready bit. So the arena can always be walked, even if a writer died
// halfway.

#pragma once

#include <stdint.h>

#include "tickline/tickline.h"  // Its units, traits, kinds and steps go on the wire as they are.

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
  kTlDefineGroup = 8,  // Its file is its identifier, its function its category.
  kTlDefineStat = 9,   // Its words are a TlStatState.
  kTlDefineLock = 10,
  kTlDefinePool = 11,
  kTlDefineQueue = 12,
  kTlDefineModule = 13,  // The name is the path of an executable or a shared library.
} TlDefinitionKind;

// Followed by `argument_count` 32-bit words that only the runtime reads, and then by the name, the
// file and the function, without terminators. With TL_IMPL_TRAIT_AT_ADDRESS, its place is a module
// and its number an address there.
typedef struct TlDefinition {
  uint32_t extent;  // The size in units << 1 | ready.
  uint32_t place;   // The definition that holds the file, function and line; 0 if this one does.
  uint32_t
      number;  // A line, a plot's unit, a group's sort order, a tl_stat_kind, or 1 for a condition.
  uint8_t kind;
  uint8_t argument_count;
  uint16_t name_bytes;
  uint16_t file_bytes;
  uint16_t function_bytes;
  uint16_t name_was_cut;
  uint16_t traits;  // Those of a zone, or a tl_group_mode.
  uint32_t group;
  uint32_t pool;  // Of a memory stat: the stat that holds its capacity.
  // The rest is the runtime's own.
  uint32_t hash;
  uint32_t next_in_bucket;
  uint64_t frames_begun;
} TlDefinition;

// What a stat has gathered. Its value is the sum of `integer`, `real` and the time of `ticks`.
typedef struct TlStatValue {
  int64_t integer;
  double real;
  uint64_t ticks;
  uint64_t calls;
  uint64_t is_real;  // A real has ever been given.
} TlStatValue;

typedef struct TlStatState {
  TlStatValue value;
  // The rest is the runtime's own.
  uint64_t group_state;  // The address of its group's switch.
  uint32_t next;         // In the list of those that have been used.
  uint16_t is_listed;
  uint16_t was_zero;  // In the last frame.
} TlStatState;

// What a program sends over TCP or writes to spool files. docs/remote.md lists each packet's
// fields. A program built today must record with every later recorder: add types and append
// fields, but change nothing. A reader skips a type or a field that it does not know.
//
// A *run* is the life of one process image. It is cut into *parts*, each a connection or a file:
//
//   magic | hello | clock | definitions and groups | batches, and more of the above | end
//   packet = type:8 | size of the payload:16 | payload | CRC-32 of all before it:32
//
// A part restates the clock, the definitions and the groups, and a batch restates each thread that
// it has events of. So a part decodes alone, and can start at any batch.
//
// Clocks, batches, last stats and the end are numbered through the run. The program keeps them
// until the recorder acknowledges them, and sends them again after a reconnection; the recorder
// takes each once. A batch also says how many events came before it, which sizes any gap.

#pragma once

#include <stdint.h>

#include "wire/records.h"

#define TL_STREAM_MAGIC "\x89TICK\r\n\x1a"
#define TL_SPOOL_SUFFIX ".tlspool"
#define TL_OPEN_SPOOL_SUFFIX ".tlspool.open"

enum {
  kTlStreamVersion = 1,
  kTlStreamMagicBytes = 8,
  kTlPacketHeadBytes = 3,
  kTlPacketCheckBytes = 4,
  kTlMaxPacketBytes = kTlPacketHeadBytes + UINT16_MAX + kTlPacketCheckBytes,
  kTlMaxStreamTokenBytes = 256,
};

typedef enum TlPacketType {
  kTlPacketHello = 1,
  kTlPacketClock = 2,
  kTlPacketDefinition = 3,
  kTlPacketGroup = 4,
  kTlPacketBatch = 5,
  kTlPacketLastStat = 6,
  kTlPacketEnd = 7,
  kTlPacketEndOfFile = 8,
  kTlPacketProbe = 9,
  kTlPacketProbeResult = 10,
  kTlPacketExcerpt = 11,  // The file is a save of a ring: it is meant to lack the rest of the run.
  // From the recorder, which sends no magic.
  kTlPacketWelcome = 64,
  kTlPacketRefusal = 65,
  kTlPacketAcknowledgement = 66,
  kTlPacketProbeAnswer = 67,
  kTlPacketGroupRules = 68,
} TlPacketType;

// What comes next in a batch. A piece is some words of one chunk.
enum { kTlNoMorePieces = 0, kTlPieceStartsChunk = 1, kTlPieceGoesOn = 2 };

// Flags of a definition.
enum { kTlNameWasCut = 1, kTlHasFileOfLast = 2 };

// Signed numbers go as varints in this form, which keeps small ones short.
static inline uint64_t tl_wire_zigzag(int64_t value) {
  return (uint64_t)value << 1 ^ (value < 0 ? UINT64_MAX : 0);
}

static inline int64_t tl_wire_unzigzag(uint64_t value) {
  return (int64_t)(value >> 1 ^ (0 - (value & 1)));
}

enum { kTlHistoryRows = 32, kTlHistoryWords = 8, kTlHistoryRowOfOrigins = 0 };

// The first words of the batch's last record of each type. A word is sent as its XOR with this
// one: a byte with a bit for each byte that is not 0, and then those bytes.
typedef struct TlWordHistory {
  uint64_t words[kTlHistoryRows][kTlHistoryWords];
} TlWordHistory;

static inline uint64_t* tl_wire_history_row(TlWordHistory* history, uint32_t record_type) {
  return history->words[record_type % kTlHistoryRows];
}

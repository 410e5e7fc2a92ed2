// How events are encoded. Every transport carries these bytes, and a program built today must
// record with every later recorder: add types and append fields, but change nothing.
//
// A thread's events are 64-bit words in the machine's byte order:
//
//    63            32 31                        2 1 0
//   +----------------+---------------------------+---+
//   | ticks - base   | site                      | 1 |  a zone begins
//   | ticks - base   | level (1 = outermost)     | 2 |  a zone ends, and cuts any deeper ones
//   | ticks - base   | payload words:22 | type:8 | 3 |  a record; its payload follows
//   +----------------+---------------------------+---+
//
// Class 0 is never written, so zeroed memory reads as damage. A reader skips a record whose type it
// does not know, and ignores payload beyond the fields that it knows.

#pragma once

#include <stdint.h>

#include "tickline/detail/hot_path.h"
#include "wire/definition.h"

enum {
  kTlClassBegin = TL_IMPL_CLASS_BEGIN,
  kTlClassEnd = TL_IMPL_CLASS_END,
  kTlClassRecord = 3,
  kTlClassBits = 2,
  kTlTypeBits = 8,
};

typedef enum TlRecordType {
  kTlRecordBase = 1,           // TlBaseRecord
  kTlRecordResync = 2,         // TlResyncRecord
  kTlRecordDrops = 3,          // TlDropsRecord
  kTlRecordPause = 4,          // TlPauseRecord
  kTlRecordThreadName = 5,     // TlThreadNameRecord
  kTlRecordLabelledBegin = 6,  // TlFormattedRecord, then the arguments (see format.h)
  kTlRecordMessage = 7,        // The same
  kTlRecordMarker = 8,         // TlMarkerRecord
  kTlRecordFrame = 9,          // TlFrameRecord
  kTlRecordPlot = 10,          // TlPlotRecord
  kTlRecordExplicitZone = 11,  // TlExplicitZoneRecord
  kTlRecordFilteredBegin =
      12,                     // TlLimitRecord: a site, and the duration below which it is left out
  kTlRecordLabel = 13,        // TlFormattedRecord, then the arguments
  kTlRecordSublabel = 14,     // The same
  kTlRecordStack = 15,        // TlStackRecord, then a TlStackFrame for each call, innermost first
  kTlRecordFrameBudget = 16,  // TlLimitRecord: a frame set, and its budget
  kTlRecordStat = 17,         // TlStatRecord
  kTlRecordLock = 18,         // TlLockRecord
  kTlRecordLockFilter = 19,   // TlLimitRecord: a lock, and the duration below which it is left out
  kTlRecordSpan = 20,         // TlSpanRecord
  kTlRecordMemory = 21,       // TlMemoryRecord
  kTlRecordCalibration = 22,  // TlCalibrationRecord
  kTlRecordGpuZone = 23,      // TlGpuZoneRecord
  kTlRecordLoop = 24,         // TlLoopRecord
  // These are in step_records.h.
  kTlRecordStep = 25,           // TlStepRecord, or TlSignalRecord; then attributes
  kTlRecordStepEnd = 26,        // TlStepEndRecord
  kTlRecordStepAttribute = 27,  // TlStepAttributeRecord, then attributes
  kTlRecordWaitedFor = 28,      // TlWaitedForRecord
  kTlRecordClockProbe = 29,     // TlClockProbeRecord
  kTlRecordFiber = 30,          // TlFiberRecord
  kTlRecordFiberEnd = 31,       // The same

  kTlRecordLockHold = 32,  // TlLockHoldRecord
  kTlRecordWarning = 33,   // TlFormattedRecord, then the arguments. The format's path is the code.
  kTlRecordTrigger = 34,   // In trigger_records.h
} TlRecordType;

// In a `time_ns` field: the event happened at the ticks of its word.
static const int64_t kTlTimeOfWord = INT64_MIN;

// Later words count from here.
typedef struct TlBaseRecord {
  uint64_t base_ticks;
} TlBaseRecord;

// Begins or ends were left out. Zones deeper than `lowest_depth` ended unseen, and those from there
// to `depth` began unseen.
typedef struct TlResyncRecord {
  uint32_t lowest_depth;
  uint32_t depth;
} TlResyncRecord;

typedef enum TlDropReason { kTlDropOverflow = 0, kTlDropSignal = 1, kTlDropReasons } TlDropReason;

typedef struct TlDropsRecord {
  uint64_t reason;
  uint64_t count;
  uint64_t first_ticks;
  uint64_t last_ticks;
} TlDropsRecord;

// The process resumed recording now.
typedef struct TlPauseRecord {
  uint64_t paused_ticks;
} TlPauseRecord;

typedef struct TlThreadNameRecord {
  uint32_t name;
  uint32_t reserved;
} TlThreadNameRecord;

typedef struct TlFormattedRecord {
  uint32_t site;
  uint32_t severity;
} TlFormattedRecord;

typedef struct TlMarkerRecord {
  uint32_t site;
  uint32_t reserved;
  int64_t time_ns;
} TlMarkerRecord;

typedef enum TlFrameEdge {
  kTlFrameBoundary = 0,  // Starts frame `ordinal` and ends the one before.
  kTlFrameBegin = 1,
  kTlFrameEnd = 2,
} TlFrameEdge;

// Ordinals also advance for marks that are lost, so that two frames are never taken for one.
typedef struct TlFrameRecord {
  uint32_t set;
  uint32_t edge;
  uint64_t ordinal;
  int64_t time_ns;
} TlFrameRecord;

typedef struct TlPlotRecord {
  uint32_t plot;
  uint32_t is_real;
  uint64_t value_bits;  // An int64_t or a double.
  int64_t time_ns;
} TlPlotRecord;

typedef struct TlExplicitZoneRecord {
  uint32_t site;
  uint32_t reserved;
  int64_t start_ns;
  int64_t end_ns;
} TlExplicitZoneRecord;

typedef struct TlLimitRecord {
  uint32_t definition;
  uint32_t reserved;
  int64_t duration_ns;
} TlLimitRecord;

enum { kTlMaxStackFrames = 32 };

typedef struct TlStackRecord {
  uint32_t is_for_message;  // The thread's next one. Else it is for the innermost zone.
  uint32_t frame_count;
} TlStackRecord;

typedef struct TlStackFrame {
  uint32_t module;  // 0 if the address lies in none.
  uint32_t reserved;
  uint64_t address;  // Inside the calling instruction, as the module's file counts.
} TlStackFrame;

// It comes just before the record that ends its frame.
typedef struct TlStatRecord {
  uint32_t stat;
  uint32_t set;
  uint64_t ordinal;
  TlStatValue value;
} TlStatRecord;

typedef struct TlLockRecord {
  uint32_t lock;  // Ignored for the steps that have no name.
  uint32_t step;  // A tl_impl_lock_step.
  uint64_t address;
} TlLockRecord;

// A hold that ends now, and whose begin was not recorded.
typedef struct TlLockHoldRecord {
  uint32_t lock;
  uint32_t is_shared;
  uint64_t address;
  uint64_t start_ticks;
} TlLockHoldRecord;

typedef struct TlSpanRecord {
  uint32_t site;  // 0 for an end.
  uint32_t reserved;
  uint64_t id;
  int64_t time_ns;
} TlSpanRecord;

typedef struct TlMemoryRecord {
  uint32_t pool;
  uint32_t site;  // 0 for a free.
  uint64_t address;
  uint64_t size_bytes;
} TlMemoryRecord;

typedef struct TlCalibrationRecord {
  uint32_t queue;
  uint32_t reserved;
  uint64_t ticks;
  int64_t time_ns;
  double ns_per_tick;
} TlCalibrationRecord;

typedef struct TlGpuZoneRecord {
  uint32_t queue;
  uint32_t site;
  uint64_t start_ticks;
  uint64_t end_ticks;
} TlGpuZoneRecord;

typedef struct TlLoopRecord {
  uint32_t site;
  uint32_t step;  // A tl_impl_loop_step.
  uint64_t instance;
  int64_t time_ns;
  int64_t value;  // A period, a frame count, a tl_loop_state or a latency.
  double sample_rate_hz;
} TlLoopRecord;

static inline uint32_t tl_wire_record_header(uint32_t type, uint32_t payload_words) {
  return (payload_words << kTlTypeBits | type) << kTlClassBits | kTlClassRecord;
}

// What a reader needs to decode a chunk of words without those before it.
typedef struct TlChunkOrigin {
  uint64_t thread;  // A serial number: systems reuse thread ids.
  uint64_t tid;
  uint64_t base_ticks;
  // Counts the thread's chunks from 0. It repeats if siglongjmp abandoned a chunk as it was opened.
  uint32_t sequence;
  uint32_t depth;        // Of the thread's own stack, on which every chunk starts.
  uint32_t thread_name;  // A definition, or 0.
  uint32_t reserved;
} TlChunkOrigin;

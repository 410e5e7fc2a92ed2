// Fits the offset and drift between two clocks from NTP-style exchanges, in fixed memory.
//
// A message cannot arrive before it was sent, so each exchange bounds the offset from above and
// from below. Queueing only loosens a bound, so the line is regressed on the tightest ones of each
// direction, and runs midway between them. docs/clocks.md has the method and its limits.

#pragma once

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { kTlClockFitKept = 32 };

// The first and the last time are on the asker's clock, the others on the answerer's.
typedef struct TlExchange {
  int64_t sent_ns;
  int64_t received_ns;
  int64_t answered_ns;
  int64_t returned_ns;
} TlExchange;

// The exchanges that were quickest in one direction, by their time in that direction.
typedef struct TlQuickExchanges {
  uint32_t count;
  TlExchange kept[kTlClockFitKept + 1];
} TlQuickExchanges;

// All zeros at first.
typedef struct TlClockFit {
  TlQuickExchanges out;
  TlQuickExchanges back;
} TlClockFit;

// At the asker's time t, the answerer's is t + offset_ns + (t - reference_ns) * drift.
typedef struct TlClockLine {
  int64_t reference_ns;
  int64_t offset_ns;
  double drift;
  // From the first exchange to the last, if the two directions' least delays are equal.
  int64_t error_ns;
} TlClockLine;

// The time on the way. It can be a little below 0, since the two clocks differ in rate.
int64_t tl_exchange_round_trip_ns(const TlExchange* exchange);
bool tl_exchange_is_possible(const TlExchange* exchange);

// In any order, and twice does no harm. The exchange must be possible.
void tl_clock_fit_add(TlClockFit* fit, const TlExchange* exchange);
// Drops the exchanges that were sent before this time.
void tl_clock_fit_forget(TlClockFit* fit, int64_t before_ns);
// False if it has no exchange.
bool tl_clock_fit_solve(const TlClockFit* fit, TlClockLine* line);

int64_t tl_clock_line_to_answerer(const TlClockLine* line, int64_t asker_ns);

#ifdef __cplusplus
}
#endif

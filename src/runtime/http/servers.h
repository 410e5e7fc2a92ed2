// What a client has learnt of the instrumented servers that it calls: their clocks, and how far
// away they are. A server goes by the hash of its name. Any thread may call.

#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "context/clock_fit.h"

typedef struct TlServerView {
  uint64_t clock;
  int64_t time_ns;  // On its clock.
  int64_t error_ns;
  int64_t round_trip_ns;
} TlServerView;

typedef enum TlExchangeKind {
  kTlProbeExchange,
  kTlRequestExchange,
  kTlDownloadExchange,  // A request whose round trip includes the transfer of a large reply.
} TlExchangeKind;

// False if it has never stamped a reply, or not since this machine was suspended.
bool tl_rt_view_server(uint32_t server, int64_t now_ns, TlServerView* view);
// The exchange must be possible.
void tl_rt_note_exchange(uint32_t server, uint64_t clock, const TlExchange* exchange,
                         TlExchangeKind kind);
// Takes one from the server's allowance of probes, if its clock still needs them.
bool tl_rt_claim_probe(uint32_t server);

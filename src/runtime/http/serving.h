// What a server knows of the requests that it is answering. A context names one by a number, so
// that it stays a small value. No call takes a lock.

#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct TlServing {
  int64_t action_ns;        // On this machine's clock.
  int64_t action_error_ns;  // If negative, the action was at action_ns or any time before.
  int64_t round_trip_ns;    // The client's recent one, or 0.
  int64_t connection_bytes;
  uint32_t transaction_hash;
  uint32_t device_hash;
  uint32_t network_hash;
  uint32_t other_vendors_bytes;
} TlServing;

// For the calling thread's context.
bool tl_rt_serving(TlServing* serving);
// `other_vendors` is null, or has room for kTlOtherVendorsBytes. False if the number is 0, or if
// its request has ended and a later one has taken its place.
bool tl_rt_find_serving(uint32_t number, TlServing* serving, char* other_vendors);

// Returns 0 if too many requests are open.
uint32_t tl_rt_add_serving(const TlServing* serving, const char* other_vendors);
void tl_rt_end_serving(uint32_t number);

// The runtime's end of a connection, on a system that is only memory: it has no socket, thread or
// clock, so an input always does the same.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Starts a run with the groups "net" and "Physics".
void fuzz_start_program(void);
// Adds a packet to the outbox, and does a round of the sender's work.
void fuzz_do_round(int64_t pause_ns);
bool fuzz_is_welcome(void);

// The target defines these, as the recorder. The two that move bytes return how many they did.
void fuzz_on_connection(void);
size_t fuzz_on_send(const uint8_t* bytes, size_t count);
size_t fuzz_on_receive(uint8_t* bytes, size_t capacity_bytes);
void fuzz_on_complaint(const char* cause);

#ifdef __cplusplus
}
#endif

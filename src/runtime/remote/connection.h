// Sends the outbox to a recorder over TCP. Nothing here waits.

#pragma once

#include "runtime/platform/platform_io.h"

void tl_rt_start_connection(void);
// Closes the socket, as in a forked child.
void tl_rt_forget_connection(void);

void tl_rt_connection_receive(int64_t now_ns);
// Connects if need be. Unless it is urgent, it lets an idle radio sleep while the outbox has room.
void tl_rt_connection_send(int64_t now_ns, bool is_urgent);
// The next attempt need not wait for its time.
void tl_rt_connection_hurry(void);

// The caller looks the host's name up, which may take long.
bool tl_rt_connection_needs_addresses(void);
void tl_rt_connection_take_addresses(const TlAddresses* addresses, int64_t now_ns);

// The last attempt failed, and no other is under way.
bool tl_rt_connection_is_down(void);
// The same, but another may be waiting for its first answer.
bool tl_rt_connection_is_away(void);
// A recorder has taken the connection.
bool tl_rt_connection_is_welcome(void);
TlSocketWait tl_rt_connection_wait(void);

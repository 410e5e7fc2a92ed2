// What the program has said of its link to the network, and of its own traffic on it.

#pragma once

#include <stdbool.h>
#include <stdint.h>

bool tl_rt_link_is_idle(void);
// It is awake, and no request would delay a probe or be delayed by one.
bool tl_rt_link_allows_probe(void);
// When the program's last request ended, or 0.
int64_t tl_rt_link_quiet_since_ns(void);
// When the radio last became active, or 0.
int64_t tl_rt_link_woke_ns(void);

void tl_rt_link_begin_request(void);
void tl_rt_link_end_request(int64_t now_ns);

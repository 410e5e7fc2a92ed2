// Writes the outbox to spool files. Busy means that another process has the folder for a moment.

#pragma once

#include "runtime/platform/platform_io.h"

void tl_rt_start_spool(uint64_t run);
// Closes its descriptors, as in a forked child.
void tl_rt_forget_spool(void);

// Whatever it cannot write stays in the outbox.
TlIoResult tl_rt_write_spool(void);
TlIoResult tl_rt_finish_spool_file(void);
// Hands over the files that are in the folder already, also those of programs that were killed.
TlIoResult tl_rt_hand_over_spool(void);

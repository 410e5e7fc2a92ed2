// Calls the program for each finished spool file, on a thread that lives only while there are any.
// So a slow upload holds up neither the program nor its recording.

#pragma once

#include <stdbool.h>

#include "tickline/remote.h"

// Forgets the callback and the files, as in a forked child.
void tl_rt_reset_hand_over(void);
// Forgets the files that wait, and waits for a call that is under way on another thread.
void tl_rt_set_spool_callback(tl_spool_callback callback, void* user);
// At exit, when the program's objects are gone. It does not wait.
void tl_rt_stop_hand_over(void);
// Does nothing while there is no callback, or if the file waits already.
void tl_rt_hand_over(const char* name);
// While it is muted, files wait for the next start.
void tl_rt_mute_hand_over(bool is_muted);
// Until every file so far has been handed over. In the callback it does not wait.
void tl_rt_wait_for_hand_over(void);

// Saves the ring when the program crashes.

#pragma once

// The handlers call tl_rt_save_for_crash(), and then do what would have been done without them.
void tl_rt_catch_crashes(void);

// Threads get the names that the system has for them.

#pragma once

void start_thread_names(void);
void name_new_thread(void);
// Takes over a name that any thread has given to this one since.
void refresh_thread_name(void);

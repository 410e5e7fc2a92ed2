#pragma once

// Ends the steps of this thread's statements that have been neither finished nor reset, each at
// its last row.
void end_open_statements(void);

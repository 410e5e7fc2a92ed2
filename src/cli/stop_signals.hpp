#pragma once

namespace tickline::cli {

// From now on Ctrl-C, a hangup and SIGTERM end the process at once, with this status. It is for
// when stopping is the normal end, and nothing is left to save or remove.
void exit_on_stop_signals(int status);

}  // namespace tickline::cli

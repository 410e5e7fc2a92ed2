#pragma once

// Tracy's client announces itself to the whole network, so it runs only where there is none.

namespace tickline::bench {

// Whether no interface but loopback is up.
bool is_loopback_only();

// Moves this process, which must have one thread, into a new network namespace with nothing but
// loopback. Throws if the system does not allow that.
void enter_loopback_only_network();

}  // namespace tickline::bench

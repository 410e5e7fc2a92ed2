#pragma once

#include <cstdint>

namespace tickline::bench {

// What code with a deadline must not do.
struct HiddenCosts {
  std::int64_t allocations = 0;  // Calls of the C library's allocator.
  std::int64_t locks = 0;        // Calls of its mutexes, read-write locks and spin locks.
  std::int64_t system_calls = 0;
  std::int64_t page_faults = 0;
};

// Watches the calling thread for the rest of its life, which makes its system calls slow. Throws
// unless it can see one of each cost when it causes them on purpose.
void start_counting_hidden_costs();

// Runs the work on that thread.
void add_hidden_costs(HiddenCosts& costs, void (*work)());

}  // namespace tickline::bench

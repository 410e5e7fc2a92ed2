#pragma once

// A made-up run of Go's scheduler, which knows what its trace must show.

#include "support/property.hpp"
#include "trace_writer.hpp"

namespace tickline::test {

struct Simulation {
  std::string bytes;
  std::vector<std::size_t> generation_ends;
  // What each goroutine was in from which time on, by its id.
  std::map<std::string, std::vector<std::pair<Nanos, ThreadState>>> states;
  // The goroutines that ran on each processor, by its name.
  std::map<std::string, Lines> runs;
};

// Each thread's clock is ahead by up to `max_skew_ns`. Events are 10 ns apart.
Simulation simulate(Dice& dice, int version, int generations, int steps_each, int max_skew_ns);

}  // namespace tickline::test

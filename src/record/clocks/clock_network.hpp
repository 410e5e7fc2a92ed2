#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "model/sink.hpp"
#include "model/steps.hpp"

namespace tickline::record {

// A machine's clock, between one boot or suspend and the next.
struct ClockSource {
  std::uint64_t identity = 0;  // Not 0.
  std::string name;
  std::optional<Nanos> wall_offset_ns;
};

// Lines up the clocks of one capture, from the probes between any two of them.
class ClockNetwork {
 public:
  explicit ClockNetwork(Sink& sink);
  ~ClockNetwork();

  // The first identity becomes the main clock. A later one is placed by its wall clock until
  // probes tell better.
  ClockId clock_for(const ClockSource& source);
  // In any order, also before its clocks are known. One that cannot be true is counted in a
  // warning.
  void add_probe(const ClockProbe& probe);
  // Gives the sink the fits that have changed and the probes that they rest on. Call it before
  // each commit, and at the end.
  void settle();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tickline::record

#pragma once

#include <functional>

#include "model/sink.hpp"

namespace tickline::record {

// A sink that holds events back and writes them at moments of its own. It needs more from the
// decoder than the events.
class HoldingSink : public Sink {
 public:
  // Between batches, and several times a second without any. `tell_open` brings clocks and thread
  // states up to date, and adds a copy of each wait, hold, span and step that is still open:
  // unfinished, and ending at kMaxTime.
  virtual void poll(const std::function<void()>& tell_open) = 0;

  enum class End : std::uint8_t {
    kBetweenZones,
    kInZone,
    kCut,     // Recording stopped, or goes on as another process.
    kHungUp,  // Its connection broke. It may yet come back.
  };
  virtual void end_process(ProcessId process, Nanos time_ns, End how) = 0;
};

}  // namespace tickline::record

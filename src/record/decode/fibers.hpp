#pragma once

#include <map>
#include <memory>

#include "record/decode/zone_stack.hpp"
#include "wire/step_records.h"

namespace tickline::record {

// The zones of one process's fibers. A fiber moves between threads, whose chunks arrive in no
// order, so its changes wait until all before them are in.
//
// A fiber gets a track at its first zone, and leaves it to the next fiber of its name. So a million
// short coroutines need only as many tracks as were alive at once.
class Fibers {
 public:
  Fibers(ProcessContext& context, Series& series) : context_(context), series_(series) {}

  // The record is the one that the thread switched to the fiber with.
  void add(const TlFiberRecord& run, StackChange change);
  void end(const TlFiberRecord& record, Nanos time_ns);
  // No change before this time is still to come.
  void settle(Nanos time_ns);
  void finish(Nanos time_ns);

 private:
  struct Waiting {
    TlFiberRecord run;
    bool is_end;
    StackChange change;
  };
  struct Fiber {
    ZoneStack* stack;
    std::uint32_t name;
    std::uint32_t run;
  };

  void hold(Waiting waiting);
  void apply(const Waiting& waiting);
  // Null if there are too many.
  ZoneStack* take_stack(std::uint32_t name);
  // Only one stack at a time may have steps in the buffer.
  void turn_to(ZoneStack* stack);

  ProcessContext& context_;
  Series& series_;
  std::vector<Waiting> waiting_;
  std::size_t waiting_bytes_ = 0;
  std::unordered_map<std::uint64_t, Fiber> alive_;
  std::vector<std::unique_ptr<ZoneStack>> stacks_;
  std::map<std::uint32_t, std::vector<ZoneStack*>> free_stacks_;  // By name.
  std::unique_ptr<ZoneStack::Steps> steps_;
  ZoneStack* buffered_ = nullptr;
};

}  // namespace tickline::record

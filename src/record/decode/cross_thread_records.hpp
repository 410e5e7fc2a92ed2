#pragma once

#include <variant>

#include "record/decode/fibers.hpp"
#include "record/decode/gpu_queue.hpp"
#include "record/decode/loops.hpp"
#include "record/decode/pools.hpp"
#include "record/decode/spans.hpp"
#include "record/decode/step_records.hpp"

namespace tickline::record {

// Records whose meaning depends on those of other threads: a free on its allocation, the end of a
// span on its begin, a wake-up on the one before. Threads' chunks arrive in no order, so these wait
// until all before them are in.
class CrossThreadRecords {
 public:
  CrossThreadRecords(ProcessContext& context, Series& series)
      : context_(context),
        pools_(context),
        spans_(context),
        loops_(context),
        steps_(context),
        fibers_(context, series) {}

  // Returns false on damage.
  bool decode(std::uint32_t type, std::span<const std::uint64_t> payload, TrackId track,
              Nanos time_ns);
  // No record before this time is still to come.
  void settle(Nanos time_ns);
  void finish(Nanos time_ns);
  void tell_open() {
    spans_.tell_open();
    steps_.tell_open();
  }

  // These two keep their own records, and settle and finish with the rest.
  StepRecords& steps() { return steps_; }
  Fibers& fibers() { return fibers_; }

 private:
  using Record = std::variant<TlMemoryRecord, TlSpanRecord, TlCalibrationRecord, TlGpuZoneRecord,
                              TlLoopRecord>;
  struct Waiting {
    Nanos time_ns;
    TrackId track;
    Record record;
  };

  bool is_sound(const Record& record);
  void apply_before(Nanos time_ns);
  void apply(const Waiting& waiting);
  GpuQueue& queue(std::uint32_t definition);

  ProcessContext& context_;
  std::vector<Waiting> waiting_;
  Pools pools_;
  Spans spans_;
  Loops loops_;
  StepRecords steps_;
  Fibers fibers_;
  std::map<std::uint32_t, GpuQueue> queues_;
};

}  // namespace tickline::record

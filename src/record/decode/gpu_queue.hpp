#pragma once

#include "record/decode/process_context.hpp"

namespace tickline::record {

// Nests the zones of a device's queue, and converts their times. A zone waits a moment first,
// because the one around it may be reported after it.
class GpuQueue {
 public:
  GpuQueue(ProcessContext& context, std::string name) : context_(context), name_(std::move(name)) {}

  void calibrate(const TlCalibrationRecord& record);
  void add(const TlGpuZoneRecord& record, Nanos reported_ns);
  // Passes on those that have waited long enough by this time.
  void advance(Nanos now_ns);
  void finish();

 private:
  struct Reported {
    std::uint64_t start_ticks;
    std::uint64_t end_ticks;
    Nanos start_ns;
    Nanos duration_ns;
    Nanos reported_ns;
    SiteId site;
  };
  // Zones that overlap without nesting go on further tracks.
  struct Lane {
    TrackId track;
    std::vector<Reported> open;
    std::uint64_t last_ticks = 0;
    Nanos last_ns = -kMaxTime;
  };

  void place(const Reported& zone);
  void end_zones(Lane& lane, std::uint64_t ticks);
  void step(Lane& lane, ZoneEvent event);

  ProcessContext& context_;
  std::string name_;
  std::optional<TlCalibrationRecord> calibration_;
  std::vector<Reported> waiting_;
  std::vector<Lane> lanes_;
  Nanos next_advance_ns_ = -kMaxTime;
};

}  // namespace tickline::record

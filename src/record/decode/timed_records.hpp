#pragma once

#include <cstring>

#include "record/decode/process_context.hpp"

namespace tickline::record {

// Nothing if the payload is too short.
template <typename Record>
std::optional<Record> read_record(std::span<const std::uint64_t> payload) {
  if (payload.size_bytes() < sizeof(Record)) return std::nullopt;
  Record record;
  std::memcpy(&record, payload.data(), sizeof record);
  return record;
}

// Prints a site's format into the context's `path` and `text`. Returns false on damage.
bool format_text(ProcessContext& context, std::uint32_t site,
                 std::span<const std::uint64_t> arguments);

// Decodes those records of a thread that leave its stack alone: messages, markers, frames, plots,
// pauses and zones with explicit times.
class TimedRecords {
 public:
  TimedRecords(ProcessContext& context, TrackId track, std::string tid)
      : context_(context), track_(track), tid_(std::move(tid)) {}

  // Returns false on damage.
  bool decode(std::uint32_t type, std::span<const std::uint64_t> payload, Nanos time_ns);
  void close();

 private:
  // A child track whose zones do not overlap, so that none has its times bent to nest.
  struct Lane {
    TrackId track;
    Nanos end_ns;
  };

  bool add(const TlMarkerRecord& record, Nanos time_ns);
  bool add(const TlFrameRecord& record, Nanos time_ns);
  bool add(const TlPlotRecord& record, Nanos time_ns);
  bool add(const TlPauseRecord& record, Nanos time_ns);
  bool add(const TlExplicitZoneRecord& record, Nanos time_ns);
  bool add_message(std::span<const std::uint64_t> payload, Nanos time_ns);
  void add_frame(std::optional<Frame> frame, bool has_explicit_time);
  std::optional<Nanos> choose_time(std::int64_t explicit_ns, Nanos time_ns);
  void skip(Problem problem);

  ProcessContext& context_;
  TrackId track_;
  std::string tid_;
  std::vector<Lane> lanes_;
};

}  // namespace tickline::record

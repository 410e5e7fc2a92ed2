#pragma once

#include "record/decode/cross_thread_records.hpp"
#include "record/decode/lock_records.hpp"
#include "record/decode/series.hpp"

namespace tickline::record {

// The decoders that all the threads of a process feed.
struct ProcessRecords {
  ProcessContext& context;
  Series series{context};
  LockNames locks{context};
  CrossThreadRecords cross_thread{context, series};
};

// Prints a site's format into the context's `path` and `text`. Returns false on damage.
bool format_text(ProcessContext& context, std::uint32_t site,
                 std::span<const std::uint64_t> arguments);

// Decodes those records of a thread that leave its stack alone.
class TimedRecords {
 public:
  TimedRecords(ProcessRecords& process, TrackId track, std::string tid)
      : context_(process.context),
        process_(process),
        track_(track),
        tid_(std::move(tid)),
        locks_(context_, process.locks, track) {}

  // Returns false on damage.
  bool decode(std::uint32_t type, std::span<const std::uint64_t> payload, Nanos time_ns);
  // For the next message.
  void set_stack(std::string text) { stack_ = std::move(text); }
  // Events are missing from this time on.
  void note_gap(Nanos time_ns);
  void close(Nanos time_ns);
  void tell_open() const { locks_.tell_open(); }

 private:
  // A child track whose zones do not overlap, so that none has its times bent to nest.
  struct Lane {
    TrackId track;
    Nanos end_ns;
  };

  bool add(const TlMarkerRecord& record, Nanos time_ns);
  bool add(const TlFrameRecord& record, Nanos time_ns);
  bool set_limit(std::uint32_t type, const TlLimitRecord& record);
  bool add(const TlPauseRecord& record, Nanos time_ns);
  bool add(const TlExplicitZoneRecord& record, Nanos time_ns);
  bool add_warning(std::span<const std::uint64_t> payload);
  bool add_message(std::span<const std::uint64_t> payload, Nanos time_ns);
  void add_frame(std::optional<Frame> frame, bool has_explicit_time);

  ProcessContext& context_;
  ProcessRecords& process_;
  TrackId track_;
  std::string tid_;
  std::vector<Lane> lanes_;
  LockRecords locks_;
  std::string stack_;
};

}  // namespace tickline::record

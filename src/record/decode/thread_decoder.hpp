#pragma once

#include "record/decode/process_context.hpp"
#include "record/decode/timed_records.hpp"
#include "record/decode/zone_stack.hpp"
#include "record/packets.hpp"

namespace tickline::record {

// Turns one thread's words into the zones of its track, or of the fiber that it runs. At the first
// word that makes no sense it cuts the open zones and skips to the next chunk.
class ThreadDecoder {
 public:
  using Steps = ZoneStack::Steps;

  // It adds a track unless the thread has one.
  ThreadDecoder(ProcessRecords& process, Steps& steps, const TlChunkOrigin& origin,
                std::optional<TrackId> track);

  void decode(const PiecePacket& piece, std::span<const std::uint64_t> words);
  // Zones that are still open are cut at this time, or at the last event if that is later.
  void close(Nanos time_ns = -kMaxTime);
  void tell_open() const { timed_records_.tell_open(); }

  TrackId track() const { return track_id_; }
  bool has_open_zones() const { return stack_.depth() != 0; }
  // -kMaxTime before the first event.
  Nanos last_event_ns() const { return std::max(stack_.last_step_ns(), last_record_ns_); }

 private:
  using Words = std::span<const std::uint64_t>;

  // Those that return a bool return false on damage.
  bool start_chunk(const TlChunkOrigin& origin);
  bool decode_words(Words words);
  std::size_t decode_plain_zones(Words words);
  bool decode_record(std::uint32_t type, Words payload, Nanos time_ns);
  bool decode_drops(const TlDropsRecord& record, Nanos time_ns);
  bool annotate(std::uint32_t type, Words payload, Nanos time_ns);
  bool decode_fiber(std::uint32_t type, Words payload, Nanos time_ns);
  bool change_stack(StackChange change);
  bool rename(std::uint32_t name);

  void note_damage();
  void end_damage(Nanos time_ns);

  ProcessContext& context_;
  Fibers& fibers_;
  Track track_;
  TrackId track_id_;
  TimedRecords timed_records_;
  ZoneStack stack_;
  TlFiberRecord fiber_{};  // The one that runs, if any.
  TickConverter::Line line_;
  std::uint64_t base_ticks_ = 0;
  std::uint32_t name_ = 0;
  std::uint32_t next_sequence_;
  Nanos last_record_ns_ = -kMaxTime;
  bool is_damaged_ = false;
};

}  // namespace tickline::record

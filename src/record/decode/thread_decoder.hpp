#pragma once

#include "record/decode/process_context.hpp"
#include "record/decode/timed_records.hpp"
#include "record/decode/zone_stream.hpp"
#include "record/packets.hpp"

namespace tickline::record {

// Turns one thread's words into the steps of its track. Whatever the words hold, the steps are
// balanced and in time order: at the first word that makes no sense it cuts the open zones and
// skips to the next chunk.
class ThreadDecoder {
 public:
  // A piece's steps gather here on their way to the sink.
  using Steps = std::array<ZoneEvent, 512>;

  // It adds a track unless the thread has one.
  ThreadDecoder(ProcessRecords& process, Steps& steps, const TlChunkOrigin& origin,
                std::optional<TrackId> track);

  void decode(const PiecePacket& piece, std::span<const std::uint64_t> words);
  // Zones that are still open are cut at this time, or at the last event if that is later.
  void close(Nanos time_ns = -kMaxTime);

  TrackId track() const { return track_id_; }
  bool has_open_zones() const { return depth_ != 0; }
  // -kMaxTime before the first event.
  Nanos last_event_ns() const { return std::max(last_step_ns_, last_record_ns_); }

 private:
  using Words = std::span<const std::uint64_t>;

  // Those that return a bool return false on damage.
  bool start_chunk(const TlChunkOrigin& origin);
  bool decode_words(Words words);
  std::size_t decode_plain_zones(Words words);
  bool decode_record(std::uint32_t type, Words payload, Nanos time_ns);
  bool decode_drops(const TlDropsRecord& record, Nanos time_ns);
  bool annotate(std::uint32_t type, Words payload);
  bool begin_zone(std::uint32_t site, TextId label, Nanos time_ns, Nanos min_ns = 0);
  bool end_zone(std::uint32_t level, Nanos time_ns);
  bool resync(std::uint32_t lowest_depth, std::uint32_t depth, Nanos time_ns);
  bool rename(std::uint32_t name);

  void note_damage();
  void end_damage(Nanos time_ns);
  void cut_to(std::uint32_t depth);
  void add_step(ZoneEvent step);
  // An end or a cut.
  void pop_zone(ZoneEvent step);
  ZoneEvent in_order(ZoneEvent step);
  void flush_steps();

  ProcessContext& context_;
  Steps& steps_;
  std::size_t step_count_ = 0;
  Track track_;
  TrackId track_id_;
  TimedRecords timed_records_;
  ZoneStream zones_;
  TickConverter::Line line_;
  std::uint64_t base_ticks_ = 0;
  std::uint32_t depth_ = 0;
  std::uint32_t name_ = 0;
  std::uint32_t next_sequence_;
  Nanos last_step_ns_ = -kMaxTime;
  Nanos last_record_ns_ = -kMaxTime;
  bool is_damaged_ = false;
};

}  // namespace tickline::record

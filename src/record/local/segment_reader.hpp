#pragma once

#include <vector>

#include "record/local/mapped_segment.hpp"
#include "record/packet_queue.hpp"

namespace tickline::record {

// The recorder's side of the protocol in wire/segment.h: turns one segment into packets.
class SegmentReader {
 public:
  SegmentReader(std::uint32_t stream, const Greeting& greeting);

  // Notes how far each chunk is committed, and returns whether there is news. The caller then reads
  // the clock, so that the reading passes all that copy() sends.
  bool scan(bool process_has_ended);
  // Sends what scan() found, as far as the queue has room, or all of it if the process has ended.
  // Returns the bytes of events sent.
  std::uint64_t copy(Batch& batch, PacketQueue& queue, bool process_has_ended);
  EndPacket end_packet(Nanos time_ns) const;

  bool prefault() { return segment_.prefault(used_chunks_); }
  std::uint64_t dropped_events() const;
  // Tells the process to stop writing.
  void leave();

 private:
  struct Progress {
    std::uint32_t read_words = 0;  // 0 until the first piece.
    bool was_deferred = false;
  };

  struct News {
    std::uint64_t ticket;
    std::uint32_t region;
    std::uint32_t index;
    std::uint32_t state;
    std::uint32_t committed_words;
    bool is_damaged;
  };

  void scan_chunk(std::uint32_t region, std::uint32_t index, std::uint64_t next_ticket,
                  bool process_has_ended);
  void copy_definitions(Batch& batch, PacketQueue& queue);
  std::uint64_t copy_chunk(const News& news, Batch& batch);
  void free_chunk(const News& news);

  std::uint32_t stream_;
  MappedSegment segment_;
  std::array<std::vector<Progress>, kTlRegions> progress_;
  std::array<std::uint32_t, kTlRegions> used_chunks_{};
  std::vector<News> news_;
  std::uint32_t next_definition_;
  std::vector<std::uint32_t> unready_definitions_;
};

}  // namespace tickline::record

#pragma once

#include <vector>

#include "record/local/group_switches.hpp"
#include "record/packet_queue.hpp"

namespace tickline::record {

// The recorder's side of the protocol in wire/segment.h: turns one segment into packets.
class SegmentReader {
 public:
  SegmentReader(std::uint32_t stream, const Greeting& greeting, GroupRules& rules);

  // Notes how far each chunk is committed, and returns whether there is news. The caller then reads
  // the clock, so that the reading passes all that copy() sends.
  bool scan(bool process_has_ended);
  // Sends what scan() found, as far as the queue has room, or all of it if the process has ended.
  // Returns the bytes of events sent.
  std::uint64_t copy(Batch& batch, PacketQueue& queue, bool process_has_ended);
  // Sends what only the end of the process tells.
  void finish(Batch& batch, Nanos time_ns, bool is_detached) const;

  void switch_groups(const GroupRule& rule) { groups_.apply(rule); }
  bool wants_stat_table() const;
  void publish(std::span<const tl_stat_row> rows);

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
  void settle(std::span<const News> unsent, Batch& batch);
  void free_chunk(const News& news);

  std::uint32_t stream_;
  std::uint64_t first_thread_;  // Chunks of earlier ones are left from another recording.
  MappedSegment segment_;
  GroupSwitches groups_;
  std::array<std::vector<Progress>, kTlRegions> progress_;
  std::array<std::uint32_t, kTlRegions> used_chunks_{};
  std::vector<News> news_;
  std::uint32_t next_definition_;
  std::vector<std::uint32_t> unready_definitions_;
  std::vector<std::uint32_t> stats_;
  Nanos scanned_ns_ = 0;
  bool has_news_ = false;
  bool is_settled_ = true;  // Nothing was sent that is later than the last SettledPacket.
};

}  // namespace tickline::record

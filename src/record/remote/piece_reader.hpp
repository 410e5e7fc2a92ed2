#pragma once

#include <unordered_map>

#include "record/packets.hpp"
#include "record/remote/stream_packets.hpp"

namespace tickline::record {

// Unpacks the pieces of one stream's batches into the words that its threads wrote.
class PieceReader {
 public:
  // Reads up to the batch's trailer. The first event's time counts from `from_ticks`.
  void read(Fields& fields, std::uint64_t from_ticks, std::uint32_t stream, Batch& batch);
  // Events are missing here, so the zones that are open may have ended unseen.
  void note_gap();

 private:
  struct Thread {
    std::uint32_t next_sequence = 0;
    bool follows_gap = false;
  };

  std::unordered_map<std::uint64_t, Thread> threads_;
};

}  // namespace tickline::record

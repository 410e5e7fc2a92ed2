#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>

#include "model/file.hpp"
#include "record/packets.hpp"

namespace tickline::record {

// Carries batches, in order, from the thread that drains to the thread that decodes. What does not
// fit in memory waits on disk.
class PacketQueue {
 public:
  struct Limits {
    std::size_t memory_bytes = 32 << 20;
    // Beyond the memory, has_room() admits this much decoding work. Whatever waits here is lost if
    // the recorder is killed.
    std::chrono::milliseconds backlog{1000};
    bool may_spill = true;
  };

  explicit PacketQueue(const Limits& limits) : limits_(limits) {}

  // For the thread that drains. push() leaves an empty batch, and takes it even without room.
  bool has_room() const;
  std::size_t backlog_bytes() const;
  void push(Batch& batch);
  void close();

  // For the thread that decodes. Its time between calls measures the speed of decoding. Returns
  // false at the end; after the timeout it returns true and an empty batch.
  bool pop(Batch& batch, std::chrono::milliseconds timeout);
  // Nothing more will be popped.
  void abandon();

 private:
  using Clock = std::chrono::steady_clock;

  struct Entry {
    Batch batch;
    std::size_t size_bytes = 0;
    std::optional<std::uint64_t> spill_offset;
  };

  std::optional<std::uint64_t> spill(Batch& batch);
  void measure_speed(std::size_t decoded_bytes);

  const Limits limits_;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Entry> entries_;
  std::vector<Batch> spare_batches_;
  std::size_t memory_bytes_ = 0;
  std::size_t total_bytes_ = 0;
  bool is_closed_ = false;
  bool is_abandoned_ = false;

  // Sums over about the last half second of decoding. They start as a cautious guess.
  double recent_bytes_ = 1 << 20;
  double recent_seconds_ = 0.02;
  Clock::time_point popped_at_;

  // Only the thread that drains changes these.
  std::optional<ScratchFile> spill_file_;
  std::uint64_t spill_end_ = 0;
  bool spilling_failed_ = false;
};

}  // namespace tickline::record

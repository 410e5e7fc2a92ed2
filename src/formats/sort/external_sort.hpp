#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <mutex>
#include <string>
#include <vector>

#include "formats/sort/run.hpp"

namespace tickline::formats {

struct SortLimits {
  std::size_t run_bytes = 16U << 20;      // What a feeder gathers before it writes a run.
  std::size_t buffer_bytes = 128U << 10;  // For each run that is being read or written.
  std::size_t max_merged_runs = 256;      // More runs than this take more than one pass.
};

// Sorts any number of records by key in bounded memory, as std::sort would: equal keys come in any
// order. Records that fit in one run for each feeder never touch the disk.
class ExternalSort {
  // Each writer has a file of its own, because writes to one file wait for each other.
  struct Spill {
    ScratchFile* file = nullptr;
    std::uint64_t size_bytes = 0;
  };

 public:
  // Takes records from one thread. Several may work at once.
  class Feeder {
   public:
    explicit Feeder(ExternalSort& sort) : sort_(sort) {}

    void add(const SortKey& key, std::string_view payload);
    // Hands over the last records.
    void finish();

   private:
    struct Entry {
      SortKey key;
      std::uint32_t payload_offset;
      std::uint32_t payload_bytes;
    };

    std::size_t run_bytes() const {
      return entries_.size() * sizeof(RecordHead) + payloads_.size();
    }
    void visit_in_order(const RecordVisitor& visit);

    ExternalSort& sort_;
    Spill spill_;
    std::vector<Entry> entries_;
    std::string payloads_;
  };

  explicit ExternalSort(const SortLimits& limits = {}) : limits_(limits) {}

  // Of all that went to disk. Any thread may ask.
  std::uint64_t spilled_bytes() const { return spilled_bytes_; }

  // These two are for when every feeder has finished.
  std::uint64_t record_count() const { return record_count_; }
  // Visits every record in order, once.
  void drain(const RecordVisitor& visit);

 private:
  // Puts a run of this size on disk: the records that `produce` gives to its visitor.
  void write_run(Spill& spill, std::uint64_t size_bytes,
                 const std::function<void(const RecordVisitor&)>& produce);

  const SortLimits limits_;
  std::mutex mutex_;
  std::deque<ScratchFile> files_;
  std::vector<Run> runs_;
  std::uint64_t record_count_ = 0;
  std::atomic<std::uint64_t> spilled_bytes_ = 0;
};

}  // namespace tickline::formats

#pragma once

#include <sys/types.h>

#include <array>
#include <chrono>
#include <cstddef>
#include <span>

#include "record/local/listener.hpp"

namespace tickline::record {

// A process's shared memory, with a layout that has been checked to lie within it.
class MappedSegment {
 public:
  // Throws an Error that says why the process cannot be recorded.
  explicit MappedSegment(const Greeting& greeting);
  MappedSegment(const MappedSegment&) = delete;
  MappedSegment& operator=(const MappedSegment&) = delete;
  ~MappedSegment();

  const TlSegmentLayout& layout() const { return layout_; }
  TlSegmentHeader& header() const { return *reinterpret_cast<TlSegmentHeader*>(memory_); }

  // The entry's bytes, as many as it claims, ready or not. Empty if there is no sound one.
  std::span<char> definition(std::uint32_t id) const;
  TlStatTable& stat_table() const {
    return *reinterpret_cast<TlStatTable*>(memory_ + layout_.stat_table_offset);
  }
  TlChunkHeader& chunk(std::size_t region, std::size_t index) const {
    const TlRegionLayout& place = layout_.regions[region];
    return *reinterpret_cast<TlChunkHeader*>(memory_ + place.offset + index * place.chunk_bytes);
  }

  // Keeps the program from page faults, by faulting in pages ahead of the chunks that it has used.
  // Does a millisecond or two of that work, and returns whether more remains.
  bool prefault(const std::array<std::uint32_t, kTlRegions>& used_chunks);

 private:
  void touch(std::uint64_t offset, std::uint64_t size_bytes) const;

  TlSegmentLayout layout_;
  pid_t pid_;
  std::uint64_t address_in_process_;
  std::chrono::steady_clock::time_point mapped_at_ = std::chrono::steady_clock::now();
  char* memory_ = nullptr;
  std::array<std::uint64_t, kTlRegions> warm_bytes_{};
};

}  // namespace tickline::record

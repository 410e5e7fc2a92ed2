#pragma once

#include "record/decode/process_context.hpp"

namespace tickline::record {

// Matches one process's frees to its allocations, which come in time order, and plots each pool.
class Pools {
 public:
  static constexpr std::size_t kMaxLiveBlocks = 16'000'000;

  explicit Pools(ProcessContext& context, std::size_t max_live_blocks = kMaxLiveBlocks)
      : context_(context), room_(max_live_blocks) {}

  void add(const TlMemoryRecord& record, TrackId track, Nanos time_ns);

 private:
  struct Block {
    std::int64_t size_bytes;
    SiteId site;
  };
  struct Pool {
    PlotId plot{};
    std::int64_t used_bytes = 0;
    bool has_skipped = false;
    std::unordered_map<std::uint64_t, Block> live;  // By address.
  };

  Pool& pool_of(std::uint32_t definition);

  ProcessContext& context_;
  std::unordered_map<std::uint32_t, Pool> pools_;
  std::size_t room_;  // For live blocks, of all pools together.
};

}  // namespace tickline::record

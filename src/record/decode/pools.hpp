#pragma once

#include "record/decode/process_context.hpp"

namespace tickline::record {

// Matches one process's frees to its allocations, which come in time order, and plots each pool.
class Pools {
 public:
  explicit Pools(ProcessContext& context) : context_(context) {}

  void add(const TlMemoryRecord& record, TrackId track, Nanos time_ns);

 private:
  struct Block {
    std::int64_t size_bytes;
    SiteId site;
  };
  struct Pool {
    PlotId plot{};
    std::int64_t used_bytes = 0;
    std::unordered_map<std::uint64_t, Block> live;  // By address.
  };

  Pool& pool_of(std::uint32_t definition);

  ProcessContext& context_;
  std::unordered_map<std::uint32_t, Pool> pools_;
};

}  // namespace tickline::record

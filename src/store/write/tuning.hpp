#pragma once

#include <cstddef>
#include <cstdint>

namespace tickline::store {

// How the writer cuts its data. No reader depends on these; tests shrink them to reach every path.
struct Tuning {
  std::size_t block_zones = 16384;
  // A track that has not filled a block while all tracks together got this many zones is quiet. Its
  // blocks are shorter, so that the edge of a range cuts through little, and they share stretches.
  std::int64_t quiet_after_zones = std::int64_t{32} * 16384;
  std::size_t quiet_block_zones = 1024;
  // Over all tracks. Past it, the largest blocks are finished early.
  std::size_t pending_zones = 1200000;

  std::size_t block_rows = 8192;
  std::size_t pending_rows = 400000;

  std::size_t run_steps = 262144;
  std::size_t block_steps = 1024;

  std::int64_t stretch_zones = 256000;
  // With many sites a stretch runs on until it has this many zones for each, to pay for its size.
  std::int64_t stretch_zones_per_site = 160;
  std::int64_t stretch_blocks = 1024;
  std::size_t stretches_per_parent = 16;
  // Sites and tree nodes over all open stretches. Past it, the largest stretch is closed early.
  std::size_t open_summary_entries = 300000;
  // A larger call tree is left out of a summary; queries then read the blocks.
  std::size_t summary_tree_nodes = 32768;

  std::size_t text_cache_bytes = 80 << 20;  // Holds a million labels of 40 bytes.
};

}  // namespace tickline::store

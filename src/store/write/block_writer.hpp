#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <vector>

#include "model/time.hpp"
#include "store/codec/varint.hpp"
#include "store/schema.hpp"
#include "store/search/block_terms.hpp"
#include "store/worker_pool.hpp"
#include "store/write/tile_writer.hpp"

namespace tickline::store {

struct BlockEntry {
  BlockId id = 0;
  BlockKind kind{};
  std::uint32_t owner = 0;
  Nanos first_ns = 0;
  Nanos last_ns = 0;
  std::size_t count = 0;
  std::optional<StretchId> stretch;
};

// A block's bytes, and all else that is worked out from its events.
struct EncodedBlock {
  Bytes blob;
  std::optional<EncodedTile> tile;
  std::optional<BlockTerms> terms;  // A draft has none.
};

// Puts blocks into the `blocks` and `packs` tables.
//
// A block that is still growing is saved as a draft at each commit, in a pack of its own that the
// next version replaces. So a commit loses nothing, and yet a quiet track ends up with few, large
// blocks. Small finished blocks share a pack, because a blob of just over half a page wastes the
// other half.
class BlockWriter {
 public:
  explicit BlockWriter(Database& database) : database_(database), tiles_(database) {}

  BlockId new_id() { return ++last_id_; }

  void write_draft(const BlockEntry& entry, const EncodedBlock& block);
  // Encodes the block on a spare core, and writes it in a later call.
  void write_final(const BlockEntry& entry, std::function<EncodedBlock()> encode);
  // Writes all that is waiting.
  void flush();

 private:
  struct FinalBlock {
    BlockEntry entry;
    std::function<EncodedBlock()> encode;
    EncodedBlock encoded;
  };
  struct Job {
    std::vector<FinalBlock> blocks;
    std::future<void> done;
  };

  void submit_gathered();
  void write_all_jobs();
  void write_oldest_job();
  void write_pack();
  void write_entry(const BlockEntry& entry, std::int64_t pack, std::size_t offset,
                   std::size_t size);

  Database& database_;
  TileWriter tiles_;
  BlockId last_id_ = 0;
  std::int64_t pack_id_ = 1;
  Bytes pack_;
  std::deque<Job> jobs_;
  std::vector<FinalBlock> gathered_;  // For the next job.
  std::size_t gathered_weight_ = 0;
  bool has_drafts_ = false;
  WorkerPool workers_;  // Last, so that it stops before the jobs go.
};

}  // namespace tickline::store

#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "model/progress.hpp"
#include "store/codec/text_block.hpp"
#include "store/read/catalog.hpp"
#include "store/schema.hpp"

namespace tickline::store {

// A row of `blocks`. Its times are on its owner's clock.
struct BlockRef {
  BlockId id = 0;
  std::int64_t owner = 0;
  Nanos first_ns = 0;
  Nanos last_ns = 0;
  std::int64_t count = 0;
  std::int64_t pack = 0;
  std::int64_t offset = 0;
  std::int64_t size = 0;

  // From a query that selects `blocks.*` first.
  static BlockRef from_row(const Rows& row);
};

// One snapshot of a capture, for one thread at a time. It loads the catalog and nothing else; the
// queries of store/read/ build on it, and take and give capture time.
//
// Anything that decodes may throw Damage, which does not name the file: see with_named_damage().
class Reader {
 public:
  // `name` stands for the file in errors.
  Reader(const std::string& path, const std::string& name);
  explicit Reader(const std::string& path) : Reader(path, path) {}
  explicit Reader(std::unique_ptr<Database> capture);

  const Catalog& catalog() const { return catalog_; }
  const CaptureInfo& info() const { return catalog_.info; }
  Database& database() { return *database_; }

  // These map positions. A duration stays as its own clock measured it.
  Nanos to_capture_time(ClockId clock, Nanos time_ns) const;
  TimeRange to_clock_range(ClockId clock, TimeRange range) const;

  // The owner's blocks that touch a range of its own clock, by their last time.
  std::vector<BlockRef> blocks(BlockKind kind, std::uint32_t owner, TimeRange clock_range);
  Bytes read_block(const BlockRef& block);

  // Valid until the next call.
  std::string_view text(TextId id);

  // Long queries call it; see ProgressCallback.
  void set_progress(ProgressCallback progress) { progress_ = std::move(progress); }
  void report_progress(double share_done) const {
    if (progress_) progress_("reading", share_done);
  }

  template <typename Query>
  auto with_named_damage(Query query) const {
    try {
      return query();
    } catch (const Damage& damage) {
      database_->fail_damaged(damage.what());
    }
  }

 private:
  std::unique_ptr<Database> database_;
  Catalog catalog_;
  ProgressCallback progress_;
  std::map<std::int64_t, TextBlock> text_blocks_;  // By first id.
  std::size_t text_bytes_ = 0;
};

}  // namespace tickline::store

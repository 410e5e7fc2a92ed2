#pragma once

#include <list>
#include <map>
#include <memory>
#include <vector>

#include "store/codec/row_block.hpp"
#include "store/codec/zone_block.hpp"
#include "store/reader.hpp"

namespace tickline::sql {

// A block in capture time, with its ids checked. Only the part for its kind is filled.
struct DecodedBlock {
  store::ZoneBlock zones;
  std::vector<store::Row> rows;  // A link holds its end in place of its delay.
};

// Where the cursors of a statement get their blocks. A join asks for a few rows again and again,
// so the lists of blocks and the latest decoded ones are kept, within a budget.
class Source {
 public:
  // The tables show only what starts in the window.
  Source(store::Reader& reader, TimeRange window) : reader_(reader), window_(window) {}

  store::Reader& reader() { return reader_; }
  const store::Catalog& catalog() const { return reader_.catalog(); }
  TimeRange window() const { return window_; }

  std::size_t owner_count(store::BlockKind kind) const;
  ClockId clock_of(store::BlockKind kind, std::uint32_t owner) const;
  // The owner's blocks that touch a range of capture time, by their last time.
  std::vector<store::BlockRef> blocks(store::BlockKind kind, std::uint32_t owner, TimeRange range);
  std::shared_ptr<const DecodedBlock> decode(store::BlockKind kind, std::uint32_t owner,
                                             const store::BlockRef& block);

  // Called before each block is read. It may throw to stop the statement.
  std::function<void()> before_reading;

 private:
  // All the blocks of an owner, loaded when it is asked for a second time.
  struct Directory {
    bool loaded = false;
    std::vector<store::BlockRef> blocks;
    std::vector<Nanos> earliest_onward_ns;  // Of the block at each position and those after it.
  };
  // With the kind, because a damaged index could list one block under two.
  using Key = std::pair<store::BlockKind, store::BlockId>;
  struct Cached {
    Key key;
    std::size_t size_bytes;
    std::shared_ptr<const DecodedBlock> block;
  };

  void load(Directory& directory, store::BlockKind kind, std::uint32_t owner);
  std::vector<store::Row> read_rows(store::BlockKind kind, ClockId clock,
                                    const store::BlockRef& block);

  store::Reader& reader_;
  TimeRange window_;
  std::map<std::pair<store::BlockKind, std::uint32_t>, Directory> directories_;
  std::size_t listed_blocks_ = 0;
  bool is_asked_again_ = false;  // Until then a cache would only slow a single pass.
  std::list<Cached> cache_;      // The latest first.
  std::map<Key, std::list<Cached>::iterator> cached_by_key_;
  std::size_t cached_bytes_ = 0;
};

}  // namespace tickline::sql

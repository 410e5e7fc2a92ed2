#include "store/reader.hpp"

#include <numeric>

#include "store/clock_mapping.hpp"
#include "store/read/open_capture.hpp"

namespace tickline::store {
namespace {

constexpr std::size_t kTextCacheBytes = 24 << 20;

}  // namespace

BlockRef BlockRef::from_row(const Rows& row) {
  return {row.integer(0), row.integer(2), row.integer(3), row.integer(4),
          row.integer(5), row.integer(7), row.integer(8), row.integer(9)};
}

Reader::Reader(const std::string& path, const std::string& name)
    : Reader(open_capture(path, name)) {}

Reader::Reader(std::unique_ptr<Database> capture) : database_(std::move(capture)) {
  catalog_ = with_named_damage([this] { return Catalog::load(*database_); });
}

Nanos Reader::to_capture_time(ClockId clock, Nanos time_ns) const {
  return saturating_subtract(to_main_clock(catalog_.clocks[raw(clock)], time_ns), info().origin_ns);
}

TimeRange Reader::to_clock_range(ClockId clock, TimeRange range) const {
  // A search gives the exact inverse, however the mapping rounds.
  const auto first_at_or_after = [&](Nanos capture_ns) {
    Nanos low_ns = -kMaxTime;
    Nanos high_ns = kMaxTime + 1;
    while (low_ns < high_ns) {
      const Nanos middle_ns = std::midpoint(low_ns, high_ns);
      if (to_capture_time(clock, middle_ns) < capture_ns) {
        low_ns = middle_ns + 1;
      } else {
        high_ns = middle_ns;
      }
    }
    return low_ns;
  };
  return {first_at_or_after(range.from_ns), first_at_or_after(range.to_ns)};
}

std::vector<BlockRef> Reader::blocks(BlockKind kind, std::uint32_t owner, TimeRange clock_range) {
  std::vector<BlockRef> found;
  Rows rows = database_->query(
      "SELECT * FROM blocks WHERE kind = ? AND owner_id = ? AND last_ns >= ? AND first_ns < ? "
      "ORDER BY last_ns, first_ns, id",
      kind, owner, clock_range.from_ns, clock_range.to_ns);
  while (rows.next()) found.push_back(BlockRef::from_row(rows));
  return found;
}

Bytes Reader::read_block(const BlockRef& block) {
  expect_intact(static_cast<std::uint64_t>(block.size) <= kMaxBlobBytes, "a block is too large");
  Bytes blob(block.size);
  database_->read_data("packs", block.pack, block.offset, blob);
  return blob;
}

std::string_view Reader::text(TextId id) {
  if (id == kNoText) return "";
  const auto position_in = [id](const auto& block) {
    return static_cast<std::uint64_t>(wrapping_subtract(raw(id), block->first));
  };
  auto block = text_blocks_.upper_bound(raw(id));
  if (block == text_blocks_.begin() || (--block, position_in(block) >= block->second.count())) {
    if (text_bytes_ > kTextCacheBytes) {
      text_blocks_.clear();
      text_bytes_ = 0;
    }
    Rows row = database_->query(
        "SELECT first_id, data FROM text_blocks WHERE first_id <= ? ORDER BY first_id DESC", id);
    expect_intact(row.next(), "a text is missing");
    block = text_blocks_.try_emplace(row.integer(0), row.blob(1)).first;
    text_bytes_ += block->second.memory_bytes();
    expect_intact(position_in(block) < block->second.count(), "a text is missing");
  }
  return block->second[position_in(block)];
}

}  // namespace tickline::store

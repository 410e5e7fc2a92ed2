#include "sql/tables/scan.hpp"

#include <algorithm>
#include <numeric>

namespace tickline::sql {
namespace {

static_assert(store::kMaxBlockRows <= store::kMaxBlockZones);

template <typename Items, typename TimeOf>
void find_range(const Items& items, TimeOf time_of, TimeRange range,
                std::vector<std::uint32_t>& positions) {
  const auto first_at = [&](Nanos time_ns) {
    const auto is_earlier = [&](const auto& item) { return time_of(item) < time_ns; };
    return std::partition_point(items.begin(), items.end(), is_earlier) - items.begin();
  };
  const std::ptrdiff_t first = first_at(range.from_ns);
  positions.resize(std::max(first_at(range.to_ns), first) - first);
  std::iota(positions.begin(), positions.end(), static_cast<std::uint32_t>(first));
}

}  // namespace

void Scan::start(const Bounds& bounds) {
  range_ = {std::max(bounds.times.first, source_.window().from_ns),
            std::min(bounds.times.end, source_.window().to_ns)};
  next_owner_ = std::max<std::int64_t>(bounds.owners.first, 0);
  end_owner_ = std::min(bounds.owners.end, static_cast<std::int64_t>(source_.owner_count(kind_)));
  if (range_.from_ns >= range_.to_ns) end_owner_ = 0;
  blocks_.clear();
  next_block_ = 0;
  next_block();
}

std::int64_t Scan::row_id() const {
  const auto block_id = static_cast<std::uint64_t>(blocks_[next_block_ - 1].id);
  return static_cast<std::int64_t>(block_id * store::kMaxBlockZones + position());
}

void Scan::next_block() {
  chosen_.clear();
  row_ = 0;
  while (chosen_.empty() && (next_block_ < blocks_.size() || next_owner())) {
    block_ = source_.decode(kind_, owner_, blocks_[next_block_++]);
    if (kind_ == store::BlockKind::kZones) {
      const auto start_of = [](const store::Zone& zone) { return zone.start_ns; };
      find_range(block_->zones.zones, start_of, range_, chosen_);
    } else {
      const auto time_of = [](const store::Row& stored) { return stored[0]; };
      find_range(block_->rows, time_of, range_, chosen_);
    }
    choose(chosen_);
  }
}

bool Scan::next_owner() {
  while (next_owner_ < end_owner_) {
    owner_ = static_cast<std::uint32_t>(next_owner_++);
    blocks_ = source_.blocks(kind_, owner_, range_);
    next_block_ = 0;
    if (blocks_.empty()) continue;
    begin_owner(blocks_);
    return true;
  }
  return false;
}

}  // namespace tickline::sql

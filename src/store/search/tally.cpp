#include "store/search/tally.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

namespace tickline::store {

void Tally::add_to_list(std::uint64_t key) {
  if (key < kSmallKeys) {
    small_counts_[key] = 1;
    list_.push_back({key, 0});
    return;
  }
  std::uint32_t& position = recent_[key * 0x9e3779b97f4a7c15 >> (64 - kRecentBits)];
  if (position >= list_.size() || list_[position].key != key) {
    position = static_cast<std::uint32_t>(list_.size());
    list_.emplace_back().key = key;
  }
  ++list_[position].count;
}

// A radix sort over the bytes that differ: usually three or four of the eight.
void Tally::sort_list() {
  const auto is_less = [](const Entry& a, const Entry& b) { return a.key < b.key; };
  if (std::is_sorted(list_.begin(), list_.end(), is_less)) return;
  std::uint64_t differing = 0;
  for (const Entry& entry : list_) differing |= entry.key ^ list_.front().key;
  space_.resize(list_.size());
  for (int shift = 0; shift < 64; shift += 8) {
    if ((differing >> shift & 0xff) == 0) continue;
    std::array<std::uint32_t, 256> places{};
    for (const Entry& entry : list_) ++places[entry.key >> shift & 0xff];
    std::exclusive_scan(places.begin(), places.end(), places.begin(), 0U);
    for (const Entry& entry : list_) space_[places[entry.key >> shift & 0xff]++] = entry;
    list_.swap(space_);
  }
}

const std::vector<Tally::Entry>& Tally::take() {
  sort_list();
  space_.clear();
  for (const auto& [key, count] : list_) {
    if (space_.empty() || space_.back().key != key) space_.emplace_back().key = key;
    space_.back().count += key < kSmallKeys ? std::exchange(small_counts_[key], 0) : count;
  }
  list_.clear();
  return space_;
}

}  // namespace tickline::store

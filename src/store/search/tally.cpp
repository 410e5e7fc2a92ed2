#include "store/search/tally.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

namespace tickline::store {

// A radix sort over the bytes that differ: usually three or four of the eight.
void Tally::sort(std::vector<std::uint64_t>& keys) {
  if (std::is_sorted(keys.begin(), keys.end())) return;
  std::uint64_t differing = 0;
  for (const std::uint64_t key : keys) differing |= key ^ keys.front();
  sort_space_.resize(keys.size());
  for (int shift = 0; shift < 64; shift += 8) {
    if ((differing >> shift & 0xff) == 0) continue;
    std::array<std::uint32_t, 256> places{};
    for (const std::uint64_t key : keys) ++places[key >> shift & 0xff];
    std::exclusive_scan(places.begin(), places.end(), places.begin(), 0U);
    for (const std::uint64_t key : keys) sort_space_[places[key >> shift & 0xff]++] = key;
    keys.swap(sort_space_);
  }
}

const std::vector<Tally::Entry>& Tally::take() {
  entries_.clear();
  sort(small_);
  for (const std::uint64_t key : small_) {
    entries_.push_back({key, std::exchange(small_counts_[key], 0)});
  }
  sort(large_);
  for (const std::uint64_t key : large_) {
    if (entries_.empty() || entries_.back().key != key) entries_.push_back({key, 0});
    ++entries_.back().count;
  }
  small_.clear();
  large_.clear();
  return entries_;
}

}  // namespace tickline::store

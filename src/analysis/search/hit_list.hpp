#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "analysis/search/search.hpp"

namespace tickline::analysis {

// Counts all hits, and keeps the earliest. They may come in any order.
class HitList {
 public:
  explicit HitList(std::size_t limit) : limit_(limit) {}

  void count(std::int64_t hits) { total_ = saturating_add(total_, hits); }

  // If false, a hit at this time or later would not be kept.
  bool has_room_at(Nanos time_ns) const {
    return heap_.size() < limit_ || time_ns <= heap_.front().place.time_ns;
  }

  // Does not count it.
  void offer(Hit hit) {
    heap_.push_back(std::move(hit));
    std::push_heap(heap_.begin(), heap_.end());
    if (heap_.size() <= limit_) return;
    std::pop_heap(heap_.begin(), heap_.end());
    heap_.pop_back();
  }

  SearchResult take() {
    std::sort_heap(heap_.begin(), heap_.end());
    return {total_, std::move(heap_)};
  }

 private:
  std::size_t limit_;
  std::int64_t total_ = 0;
  std::vector<Hit> heap_;  // The latest is on top.
};

}  // namespace tickline::analysis

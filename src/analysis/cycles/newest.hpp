#pragma once

#include <cstdint>
#include <deque>

namespace tickline::analysis {

// A list that keeps its newest items, and counts them all.
template <typename Item>
class Newest {
 public:
  explicit Newest(std::size_t limit) : limit_(limit) {}

  void add(Item item) {
    ++total_;
    kept_.push_back(std::move(item));
    if (kept_.size() > limit_) kept_.pop_front();
  }

  const std::deque<Item>& kept() const { return kept_; }
  Item& last() { return kept_.back(); }
  std::int64_t total() const { return total_; }
  std::int64_t hidden() const { return total_ - std::ssize(kept_); }

 private:
  std::size_t limit_;
  std::deque<Item> kept_;
  std::int64_t total_ = 0;
};

}  // namespace tickline::analysis

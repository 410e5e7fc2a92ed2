#pragma once

#include <cstdint>
#include <vector>

namespace tickline::store {

// Counts how often each number occurs. A small number, such as a site's id, costs one increment.
class Tally {
 public:
  struct Entry {
    std::uint64_t key;
    std::uint32_t count;
  };

  void add(std::uint64_t key) {
    if (key >= kSmallKeys) {
      large_.push_back(key);
    } else if (small_counts_[key]++ == 0) [[unlikely]] {
      small_.push_back(key);
    }
  }

  // Ascending, and valid until the next call. The tally starts anew.
  const std::vector<Entry>& take();

 private:
  static constexpr std::uint64_t kSmallKeys = 1U << 14;

  void sort(std::vector<std::uint64_t>& keys);

  std::vector<std::uint32_t> small_counts_ = std::vector<std::uint32_t>(kSmallKeys);
  std::vector<std::uint64_t> small_;  // Each once.
  std::vector<std::uint64_t> large_;  // With repeats.
  std::vector<std::uint64_t> sort_space_;
  std::vector<Entry> entries_;
};

}  // namespace tickline::store

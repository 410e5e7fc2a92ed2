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
    if (key < kSmallKeys && small_counts_[key] != 0) [[likely]] {
      ++small_counts_[key];
    } else {
      add_to_list(key);
    }
  }

  // Ascending, and valid until the next call. The tally starts anew.
  const std::vector<Entry>& take();

 private:
  static constexpr std::uint64_t kSmallKeys = 1U << 14;
  static constexpr int kRecentBits = 12;

  void add_to_list(std::uint64_t key);
  void sort_list();

  // A small key's count is here, and its entry in the list has none yet.
  std::vector<std::uint32_t> small_counts_ = std::vector<std::uint32_t>(kSmallKeys);
  // A large key may have several entries. By its hash, where the last one may be.
  std::vector<std::uint32_t> recent_ = std::vector<std::uint32_t>(1U << kRecentBits);
  std::vector<Entry> list_;
  std::vector<Entry> space_;
};

}  // namespace tickline::store

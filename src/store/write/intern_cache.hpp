#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tickline::store {

// Remembers the id that a string was given. Past its budget it forgets everything, so a string may
// get a second id, but memory stays bounded.
class InternCache {
 public:
  explicit InternCache(std::size_t budget_bytes) : budget_bytes_(budget_bytes) {}

  // 0 if it is not there.
  std::uint32_t find(std::string_view key) const;
  // The key must not be there yet, and the id must not be 0.
  void add(std::string_view key, std::uint32_t id);

 private:
  struct Slot {
    std::uint32_t hash = 0;  // 0 marks a free slot.
    std::uint32_t id = 0;
    std::uint32_t offset = 0;
    std::uint32_t size = 0;
  };

  void place(const Slot& slot);

  std::size_t budget_bytes_;
  std::size_t count_ = 0;
  std::vector<Slot> slots_{256};
  std::string keys_;
};

}  // namespace tickline::store

#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace tickline::analysis {

// SplitMix64's finalizer.
inline std::uint64_t mix_bits(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

inline std::uint64_t mix_bits(std::uint64_t first, std::uint64_t second) {
  return mix_bits(mix_bits(first + 0x9e3779b97f4a7c15) + second);
}

// Numbers keys from 0 in the order in which they are added. It is flat, since a scan looks up
// several keys for every step.
class IdTable {
 public:
  static constexpr std::uint32_t kNone = UINT32_MAX;

  std::uint32_t size() const { return size_; }
  std::uint32_t find(std::uint64_t key) const { return slots_[place_of(key)].id; }

  // Returns the key's id, and whether it is new.
  std::pair<std::uint32_t, bool> add(std::uint64_t key) {
    Slot& slot = slots_[place_of(key)];
    if (slot.id != kNone) return {slot.id, false};
    slot = {key, size_};
    if (++size_ > slots_.size() / 2) grow();
    return {size_ - 1, true};
  }

 private:
  struct Slot {
    std::uint64_t key = 0;
    std::uint32_t id = kNone;
  };

  std::size_t place_of(std::uint64_t key) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t place = mix_bits(key) & mask;
    while (slots_[place].id != kNone && slots_[place].key != key) place = (place + 1) & mask;
    return place;
  }

  void grow() {
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(slots_.size() * 2))) {
      if (slot.id != kNone) slots_[place_of(slot.key)] = slot;
    }
  }

  std::vector<Slot> slots_ = std::vector<Slot>(8);
  std::uint32_t size_ = 0;
};

}  // namespace tickline::analysis

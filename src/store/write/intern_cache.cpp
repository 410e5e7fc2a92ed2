#include "store/write/intern_cache.hpp"

#include <algorithm>
#include <utility>

#include "model/short_text.hpp"

namespace tickline::store {
namespace {

std::uint32_t hash_of(std::string_view key) {
  return static_cast<std::uint32_t>(hash_of_texts(key)) | 1U << 31;
}

}  // namespace

std::uint32_t InternCache::find(std::string_view key) const {
  const std::uint32_t hash = hash_of(key);
  for (std::size_t at = hash;; ++at) {
    const Slot& slot = slots_[at & (slots_.size() - 1)];
    if (slot.hash == 0) return 0;
    if (slot.hash == hash && is_same_text(key, {keys_.data() + slot.offset, slot.size})) {
      return slot.id;
    }
  }
}

void InternCache::add(std::string_view key, std::uint32_t id) {
  // Keys and slots each get half of the budget.
  const bool crowded = 2 * count_ >= slots_.size();
  const bool may_grow = 2 * slots_.size() * sizeof(Slot) <= budget_bytes_ / 2;
  if (keys_.size() + key.size() > budget_bytes_ / 2 || (crowded && !may_grow)) {
    std::fill(slots_.begin(), slots_.end(), Slot{});
    keys_.clear();
    count_ = 0;
  } else if (crowded) {
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
      if (slot.hash != 0) place(slot);
    }
  }
  place({hash_of(key), id, static_cast<std::uint32_t>(keys_.size()),
         static_cast<std::uint32_t>(key.size())});
  keys_ += key;
  ++count_;
}

void InternCache::place(const Slot& slot) {
  std::size_t at = slot.hash;
  while (slots_[at & (slots_.size() - 1)].hash != 0) ++at;
  slots_[at & (slots_.size() - 1)] = slot;
}

}  // namespace tickline::store

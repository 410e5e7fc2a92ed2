#pragma once

#include <vector>

#include "model/ids.hpp"
#include "store/summary/zone_stats.hpp"

namespace tickline::store {

// Statistics by site, for the sites that have any.
class SiteTable {
 public:
  struct Entry {
    SiteId site;
    ZoneStats stats;
  };

  ZoneStats& operator[](SiteId site) {
    if (raw(site) >= slots_.size() || slots_[raw(site)] == kNoSlot) [[unlikely]]
      add_entry(site);
    return entries_[slots_[raw(site)]].stats;
  }
  // In no order.
  const std::vector<Entry>& entries() const { return entries_; }
  void clear();

  Bytes encode() const;
  // Adds what encode() wrote. Throws Damage.
  void merge_encoded(ByteSpan blob, std::size_t site_count);

 private:
  static constexpr std::uint32_t kNoSlot = UINT32_MAX;

  void add_entry(SiteId site);

  std::vector<std::uint32_t> slots_;
  std::vector<Entry> entries_;
};

}  // namespace tickline::store

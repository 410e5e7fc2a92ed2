#include "analysis/memory/memory.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "analysis/common/names.hpp"
#include "analysis/common/pattern.hpp"
#include "store/codec/activity_rows.hpp"
#include "store/read/rows_in_order.hpp"

namespace tickline::analysis {
namespace {

void change(Blocks& blocks, std::int64_t count, std::int64_t size_bytes) {
  blocks.count += count;
  blocks.size_bytes = saturating_add(blocks.size_bytes, size_bytes);
}

// What each site has live, now and when a mark was last set. A free names the site of its
// allocation, so no block has to be remembered.
class LiveSites {
 public:
  void add(const Allocation& allocation) {
    Entry& entry = sites_[allocation.site];
    if (entry.marks != marks_) entry = {entry.now, entry.now, marks_};
    change(entry.now, allocation.is_free ? -1 : 1, allocation.size_bytes);
  }
  void mark() { ++marks_; }

  std::vector<LiveSite> at_mark() const {
    std::vector<LiveSite> live;
    for (const auto& [site, entry] : sites_) {
      const Blocks& blocks = entry.marks == marks_ ? entry.at_mark : entry.now;
      if (blocks.count != 0) live.push_back({site, blocks});
    }
    std::sort(live.begin(), live.end(), [](const LiveSite& a, const LiveSite& b) {
      return std::pair(b.blocks.size_bytes, a.site) < std::pair(a.blocks.size_bytes, b.site);
    });
    return live;
  }

 private:
  // A site saves its state at its first change after a mark.
  struct Entry {
    Blocks now;
    Blocks at_mark;
    std::int64_t marks = 0;
  };

  std::unordered_map<SiteId, Entry> sites_;
  std::int64_t marks_ = 0;
};

PoolUsage usage_of(store::Reader& reader, PlotId pool, const MemoryQuery& query) {
  const store::Catalog& catalog = reader.catalog();
  const store::Selection& selection = query.selection;
  PoolUsage usage{.pool = pool, .peak_ns = std::max<Nanos>(selection.range.from_ns, 0)};
  LiveSites sites;
  std::unordered_set<std::uint64_t> selected_addresses;
  const auto is_selected = [&](const Allocation& allocation) {
    if (!selection.tracks) return true;
    if (allocation.is_free) return selected_addresses.erase(allocation.address) > 0;
    if (!selection.has(allocation.track)) return false;
    selected_addresses.insert(allocation.address);
    return true;
  };

  store::RowsInOrder rows(reader, store::BlockKind::kAllocations,
                          {{raw(pool), catalog.clock_of(catalog[pool].process)}},
                          {.to_ns = selection.range.to_ns});
  while (rows.next()) {
    const Allocation allocation = store::allocation_from(catalog, pool, rows.time_ns(), rows.row());
    if (!is_selected(allocation)) continue;
    sites.add(allocation);
    usage.end_bytes = saturating_add(usage.end_bytes, allocation.size_bytes);
    if (allocation.time_ns < selection.range.from_ns) {
      usage.start_bytes = usage.peak_bytes = usage.end_bytes;
      sites.mark();
    } else if (allocation.is_free) {
      change(usage.freed, 1, saturating_subtract(0, allocation.size_bytes));
    } else {
      change(usage.allocated, 1, allocation.size_bytes);
    }
    if (usage.end_bytes > usage.peak_bytes) {
      usage.peak_bytes = usage.end_bytes;
      usage.peak_ns = allocation.time_ns;
      sites.mark();
    }
  }
  if (query.live_at == MemoryMoment::kEnd) sites.mark();
  usage.live = sites.at_mark();
  return usage;
}

}  // namespace

std::vector<PoolUsage> memory_usage(store::Reader& reader, const MemoryQuery& query) {
  const Pattern pattern(query.pattern);
  std::vector<PoolUsage> pools;
  for (std::uint32_t id = 0; id < reader.catalog().plots.size(); ++id) {
    const Plot& plot = reader.catalog().plots[id];
    if (plot.kind != PlotKind::kPool || !pattern.matches(full_name(plot.path, plot.name))) continue;
    PoolUsage usage = usage_of(reader, PlotId{id}, query);
    if (usage.allocated.count > 0 || usage.freed.count > 0 || !usage.live.empty())
      pools.push_back(std::move(usage));
  }
  std::stable_sort(pools.begin(), pools.end(), [](const PoolUsage& a, const PoolUsage& b) {
    return a.peak_bytes > b.peak_bytes;
  });
  return pools;
}

}  // namespace tickline::analysis

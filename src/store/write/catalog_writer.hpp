#pragma once

#include <map>
#include <vector>

#include "store/write/intern_cache.hpp"
#include "store/write/ledger.hpp"

namespace tickline::store {

// Writes the things that events refer to, and knows the clock of each.
class CatalogWriter {
 public:
  // Every reader holds the whole catalog in memory. Adding to a full one throws.
  static constexpr std::size_t kMaxBytes = std::size_t{2} << 30;

  CatalogWriter(Database& database, Ledger& ledger, std::size_t max_bytes = kMaxBytes);

  ProcessId add_process(const Process& process);
  TrackId add_track(const Track& track);
  SiteId add_site(const Site& site);
  PlotId add_plot(const Plot& plot);
  FrameSetId add_frame_set(const FrameSet& set);
  LockId add_lock(const Lock& lock);
  LoopId add_loop(const Loop& loop);
  void set_group(const Group& group);
  // The id of the lane for messages of this path in the track's process.
  std::uint32_t message_path(TrackId track, std::string_view path);
  void update_process(ProcessId id, const Process& process);
  void update_track(TrackId id, const Track& track);

  std::size_t site_count() const { return site_count_; }
  ProcessId process_of(TrackId id) const { return track_processes_.at(raw(id)); }
  ClockId clock_of(ProcessId id) const { return process_clocks_.at(raw(id)); }
  ClockId clock_of(TrackId id) const { return clock_of(process_of(id)); }
  ClockId clock_of(PlotId id) const { return plot_clocks_.at(raw(id)); }
  ClockId clock_of(FrameSetId id) const { return frame_set_clocks_.at(raw(id)); }

 private:
  SiteId write_site(const Site& site);
  template <typename Item, typename... Texts>
  void claim_room(const Item& item, const Texts&... texts);

  Database& database_;
  Ledger& ledger_;
  const std::size_t max_bytes_;
  std::size_t used_bytes_ = 0;
  InternCache site_ids_;
  std::uint32_t site_count_ = 0;
  std::vector<ClockId> process_clocks_;
  std::vector<ProcessId> track_processes_;
  std::map<ProcessId, std::map<std::string, std::uint32_t, std::less<>>> message_paths_;
  std::uint32_t message_path_count_ = 0;
  std::uint32_t lock_count_ = 0;
  std::uint32_t loop_count_ = 0;
  std::vector<ClockId> plot_clocks_;
  std::vector<ClockId> frame_set_clocks_;
};

}  // namespace tickline::store

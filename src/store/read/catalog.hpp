#pragma once

#include <string>
#include <vector>

#include "model/definitions.hpp"
#include "model/events.hpp"
#include "store/capture_info.hpp"
#include "store/damage.hpp"
#include "store/database.hpp"

namespace tickline::store {

// The messages of one path in one process share a lane of the timeline.
struct MessagePath {
  ProcessId process{};
  std::string path;
};

// The small tables of a capture. Each vector is indexed by id, and every id in it is valid.
struct Catalog {
  CaptureInfo info;
  std::vector<Warning> warnings;
  std::vector<Clock> clocks;
  std::vector<Process> processes;
  std::vector<Track> tracks;
  std::vector<Site> sites;
  std::vector<Plot> plots;
  std::vector<FrameSet> frame_sets;
  std::vector<MessagePath> message_paths;
  std::vector<Lock> locks;
  std::vector<Loop> loops;
  std::vector<Group> groups;  // They have no ids: by category, sort order and name.

  // Throws Damage.
  static Catalog load(Database& database);

  const Site& operator[](SiteId id) const { return sites[raw(id)]; }
  const Track& operator[](TrackId id) const { return tracks[raw(id)]; }
  const Process& operator[](ProcessId id) const { return processes[raw(id)]; }
  const Plot& operator[](PlotId id) const { return plots[raw(id)]; }
  const FrameSet& operator[](FrameSetId id) const { return frame_sets[raw(id)]; }
  const Lock& operator[](LockId id) const { return locks[raw(id)]; }
  const Loop& operator[](LoopId id) const { return loops[raw(id)]; }
  ClockId clock_of(ProcessId id) const { return (*this)[id].clock; }
  ClockId clock_of(TrackId id) const { return clock_of((*this)[id].process); }

  // Never empty.
  std::string display_name(TrackId id) const;
  std::string display_name(ProcessId id) const;
};

// The stored number as the id of one of the items. Throws Damage.
template <typename Id, typename Item>
Id checked_id(std::int64_t number, const std::vector<Item>& items) {
  expect_intact(static_cast<std::uint64_t>(number) < items.size(), "an id refers to nothing");
  return static_cast<Id>(number);
}

}  // namespace tickline::store

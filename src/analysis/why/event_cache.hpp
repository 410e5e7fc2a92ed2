#pragma once

#include <functional>
#include <map>
#include <memory>
#include <unordered_map>

#include "model/activity.hpp"
#include "store/read/zones.hpp"

namespace tickline::analysis {

// Reads what overlaps short stretches of time. Neighbouring frames share their blocks, so it keeps
// those that it decoded, within a budget.
class EventCache {
 public:
  using ZoneVisitor = std::function<void(const store::Zone& zone, std::int64_t index)>;

  explicit EventCache(store::Reader& reader) : reader_(reader) {}

  // Those that start in the range or reach into it, in the order of their begins.
  void for_each_zone(TrackId track, TimeRange range, const ZoneVisitor& visit);

  // Those of the tracks that may have a wanted zone in the range. It decodes nothing.
  std::vector<TrackId> tracks_with(const std::vector<TrackId>& tracks, TimeRange range,
                                   const std::function<bool(SiteId)>& is_wanted);

  // These give what touches the range, by its start.
  std::vector<LockEvent> lock_events(TrackId track, TimeRange range);
  std::vector<ThreadSlice> slices(TrackId track, TimeRange range);
  std::vector<StackSample> samples(TrackId track, TimeRange range);
  std::vector<Pause> pauses(ProcessId process, TimeRange range);

  // Grows with the time spent, but is the same in every run. Decoding a zone counts 1.
  std::int64_t work() const { return work_; }

 private:
  struct Block {
    store::BlockRef ref;
    Nanos first_ns = 0;  // In capture time.
    Nanos last_ns = 0;
  };
  using Blocks = std::vector<Block>;

  const Blocks& blocks_of(store::BlockKind kind, std::uint32_t owner, ClockId clock);
  std::shared_ptr<const store::ZoneBlock> zones_of(const Block& block);
  store::Zone with_its_end(const Blocks& blocks, const store::CarriedZone& carried);
  template <typename Event, typename Convert>
  std::vector<Event> events(store::BlockKind kind, std::uint32_t owner, ClockId clock,
                            TimeRange range, Convert convert);
  template <typename Content, typename Load>
  std::shared_ptr<const Content> decoded(const Block& block, Load load);

  store::Reader& reader_;
  std::map<std::pair<store::BlockKind, std::uint32_t>, Blocks> blocks_;
  std::unordered_map<store::BlockId, std::shared_ptr<const void>> decoded_;
  std::size_t decoded_events_ = 0;
  std::int64_t work_ = 0;
};

}  // namespace tickline::analysis

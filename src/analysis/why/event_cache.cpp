#include "analysis/why/event_cache.hpp"

#include <algorithm>

#include "store/codec/activity_rows.hpp"
#include "store/search/candidates.hpp"

namespace tickline::analysis {
namespace {

using store::BlockKind;
using store::Row;
using store::Zone;
using store::ZoneBlock;

constexpr std::size_t kMaxDecodedEvents = 600'000;  // About 25 MB.
constexpr std::int64_t kWorkOfAQuestion = 50;
constexpr std::int64_t kWorkOfAQuery = 500;
constexpr std::int64_t kWorkOfAVisit = 4;
constexpr std::int64_t kWorkOfARow = 4;
constexpr std::int64_t kEventsSkippedPerWork = 8;

template <typename Event>
std::pair<Nanos, Nanos> extent_of(const Event& event) {
  return {event.start_ns, event.end_ns};
}

std::pair<Nanos, Nanos> extent_of(const StackSample& sample) {
  return {sample.time_ns, sample.time_ns};
}

std::size_t size_of(const ZoneBlock& block) {
  return block.zones.size() + block.carried.size();
}

template <typename Event>
std::size_t size_of(const std::vector<Event>& events) {
  return events.size();
}

}  // namespace

const EventCache::Blocks& EventCache::blocks_of(BlockKind kind, std::uint32_t owner,
                                                ClockId clock) {
  work_ += kWorkOfAQuestion;
  const auto [entry, is_new] = blocks_.try_emplace({kind, owner});
  if (is_new) {
    for (const store::BlockRef& ref : reader_.blocks(kind, owner, {})) {
      entry->second.push_back({ref, reader_.to_capture_time(clock, ref.first_ns),
                               reader_.to_capture_time(clock, ref.last_ns)});
    }
  }
  return entry->second;
}

// A block has one kind, so its id always stands for the same type of content.
template <typename Content, typename Load>
std::shared_ptr<const Content> EventCache::decoded(const Block& block, Load load) {
  if (const auto known = decoded_.find(block.ref.id); known != decoded_.end()) {
    return std::static_pointer_cast<const Content>(known->second);
  }
  if (decoded_events_ > kMaxDecodedEvents) {
    decoded_.clear();
    decoded_events_ = 0;
  }
  const auto content = std::make_shared<Content>();
  load(*content);
  decoded_events_ += size_of(*content);
  decoded_.emplace(block.ref.id, content);
  return content;
}

std::shared_ptr<const ZoneBlock> EventCache::zones_of(const Block& block) {
  return decoded<ZoneBlock>(block, [&](ZoneBlock& zones) {
    store::FetchedZoneBlock(reader_, block.ref).decode(zones);
    work_ += std::ssize(zones.zones);
  });
}

// Only the block in which a zone begins knows its end.
Zone EventCache::with_its_end(const Blocks& blocks, const store::CarriedZone& carried) {
  auto after = std::partition_point(blocks.begin(), blocks.end(), [&](const Block& block) {
    return block.first_ns <= carried.start_ns;
  });
  for (;; --after) {
    store::expect_intact(after != blocks.begin(), "a zone's begin is missing");
    const auto block = zones_of(after[-1]);
    if (block->first_index > carried.index) continue;
    const auto position =
        static_cast<std::size_t>(saturating_subtract(carried.index, block->first_index));
    store::expect_intact(position < block->zones.size(), "a zone's begin is missing");
    return block->zones[position];
  }
}

void EventCache::for_each_zone(TrackId track, TimeRange range, const ZoneVisitor& visit) {
  const Blocks& blocks =
      blocks_of(BlockKind::kZones, raw(track), reader_.catalog().clock_of(track));
  const auto offer = [&](const Zone& zone, std::int64_t index) {
    const bool is_over = saturating_add(zone.start_ns, zone.duration_ns) <= range.from_ns;
    if (is_over && zone.start_ns < range.from_ns) return;
    work_ += kWorkOfAVisit;
    visit(zone, index);
  };

  // The last block that starts before the range holds or carries all that is open at its start.
  auto first = std::partition_point(blocks.begin(), blocks.end(), [&](const Block& block) {
    return block.first_ns < range.from_ns;
  });
  if (first != blocks.begin()) --first;
  for (auto next = first; next != blocks.end() && next->first_ns < range.to_ns; ++next) {
    const auto block = zones_of(*next);
    if (next == first) {
      for (const store::CarriedZone& carried : block->carried) {
        offer(with_its_end(blocks, carried), carried.index);
      }
    }
    work_ += std::ssize(block->zones) / kEventsSkippedPerWork;
    std::int64_t position = 0;
    for (const Zone& zone : block->zones) {
      if (zone.start_ns >= range.to_ns) return;
      offer(zone, saturating_add(block->first_index, position++));
    }
  }
}

std::vector<TrackId> EventCache::tracks_with(const std::vector<TrackId>& tracks, TimeRange range,
                                             const std::function<bool(SiteId)>& is_wanted) {
  const auto takes_name = [&](std::uint32_t site, bool /*has_text*/) {
    return site < reader_.catalog().sites.size() && is_wanted(SiteId{site});
  };
  store::Selection selection{range, tracks};
  std::sort(selection.tracks->begin(), selection.tracks->end());
  std::vector<TrackId> found;
  for (const store::Candidate& candidate :
       store::find_candidates(reader_, BlockKind::kZones, selection, {takes_name})) {
    found.push_back(static_cast<TrackId>(candidate.block.owner));
  }
  work_ += (std::ssize(tracks) + std::ssize(found)) * kWorkOfAQuery;
  return found;
}

template <typename Event, typename Convert>
std::vector<Event> EventCache::events(BlockKind kind, std::uint32_t owner, ClockId clock,
                                      TimeRange range, Convert convert) {
  std::vector<Event> found;
  for (const Block& block : blocks_of(kind, owner, clock)) {
    if (!range.touches(block.first_ns, block.last_ns)) continue;
    const auto all = decoded<std::vector<Event>>(block, [&](std::vector<Event>& into) {
      for (const Row& row : store::decode_row_block(kind, reader_.read_block(block.ref))) {
        into.push_back(convert(reader_.to_capture_time(clock, row[0]), row));
      }
      work_ += std::ssize(into) * kWorkOfARow;
    });
    work_ += std::ssize(*all) / kEventsSkippedPerWork;
    for (const Event& event : *all) {
      const auto [first_ns, last_ns] = extent_of(event);
      if (range.touches(first_ns, last_ns)) found.push_back(event);
    }
  }
  work_ += std::ssize(found) * kWorkOfAVisit;
  std::stable_sort(found.begin(), found.end(), [](const Event& a, const Event& b) {
    return extent_of(a).first < extent_of(b).first;
  });
  return found;
}

std::vector<LockEvent> EventCache::lock_events(TrackId track, TimeRange range) {
  const store::Catalog& catalog = reader_.catalog();
  return events<LockEvent>(BlockKind::kLockEvents, raw(track), catalog.clock_of(track), range,
                           [&](Nanos start_ns, const Row& row) {
                             return store::lock_event_from(catalog, track, start_ns, row);
                           });
}

std::vector<ThreadSlice> EventCache::slices(TrackId track, TimeRange range) {
  return events<ThreadSlice>(
      BlockKind::kThreadSlices, raw(track), reader_.catalog().clock_of(track), range,
      [&](Nanos time_ns, const Row& row) { return store::thread_slice_from(track, time_ns, row); });
}

std::vector<StackSample> EventCache::samples(TrackId track, TimeRange range) {
  return events<StackSample>(
      BlockKind::kStackSamples, raw(track), reader_.catalog().clock_of(track), range,
      [&](Nanos time_ns, const Row& row) { return store::stack_sample_from(track, time_ns, row); });
}

std::vector<Pause> EventCache::pauses(ProcessId process, TimeRange range) {
  const store::Catalog& catalog = reader_.catalog();
  return events<Pause>(
      BlockKind::kPauses, raw(process), catalog.clock_of(process), range,
      [&](Nanos start_ns, const Row& row) { return store::pause_from(catalog, start_ns, row); });
}

}  // namespace tickline::analysis

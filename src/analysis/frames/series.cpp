#include "analysis/frames/series.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "analysis/common/names.hpp"
#include "model/error.hpp"
#include "store/read/events.hpp"
#include "store/search/candidates.hpp"

namespace tickline::analysis {
namespace {

constexpr std::ptrdiff_t kNearBlocksEachSide = 48;

// Those that may hold the zone, the earliest first.
std::vector<store::BlockRef> blocks_with(store::Reader& reader, const FrameSource& source) {
  const auto is_wanted = [&](std::uint32_t site, bool /*has_text*/) {
    return site < source.sites.size() && source.sites[site];
  };
  const std::vector<store::Candidate> all =
      store::find_candidates(reader, store::BlockKind::kZones, {}, {is_wanted});
  auto first = all.begin();
  auto last = all.end();
  if (source.near_ns) {
    const auto middle = std::partition_point(
        first, last, [&](const store::Candidate& one) { return one.first_ns <= *source.near_ns; });
    first = middle - std::min(middle - first, kNearBlocksEachSide);
    last = middle + std::min(last - middle, kNearBlocksEachSide);
  }
  std::vector<store::BlockRef> blocks;
  for (; first != last; ++first) blocks.push_back(first->block);
  return blocks;
}

// Turns blocks, which come in the order of their first zones, into instances in time order.
class InstanceMerger {
 public:
  InstanceMerger(const std::vector<bool>& sites, const FrameVisitor& visit)
      : sites_(sites), visit_(visit) {}

  void add(TrackId track, const store::ZoneBlock& block) {
    release_before(block.zones.front().start_ns);
    // Zones deeper than this are inside an instance.
    std::size_t instance_depth = SIZE_MAX;
    for (std::size_t depth = block.carried.size(); depth-- > 0;) {
      if (sites_[raw(block.carried[depth].site)]) instance_depth = depth;
    }
    std::vector<SeriesFrame> found;
    for (const store::Zone& zone : block.zones) {
      if (zone.depth > instance_depth) continue;
      instance_depth = sites_[raw(zone.site)] ? zone.depth : SIZE_MAX;
      if (instance_depth == SIZE_MAX || zone.state != store::ZoneState::kFinished) continue;
      found.push_back({0, zone.start_ns, zone.duration_ns, track, zone.depth});
    }
    if (found.empty()) return;
    std::reverse(found.begin(), found.end());
    runs_.push_back(std::move(found));
    std::push_heap(runs_.begin(), runs_.end(), starts_later);
  }

  void release_before(Nanos time_ns) {
    while (!runs_.empty() && runs_.front().back().start_ns < time_ns) {
      std::pop_heap(runs_.begin(), runs_.end(), starts_later);
      Run& run = runs_.back();
      run.back().index = next_index_++;
      visit_(run.back());
      run.pop_back();
      run.empty() ? runs_.pop_back() : std::push_heap(runs_.begin(), runs_.end(), starts_later);
    }
  }

 private:
  using Run = std::vector<SeriesFrame>;  // What is left of a block, the earliest last.

  static bool starts_later(const Run& a, const Run& b) {
    return std::tie(a.back().start_ns, a.back().track, a.back().duration_ns) >
           std::tie(b.back().start_ns, b.back().track, b.back().duration_ns);
  }

  const std::vector<bool>& sites_;
  const FrameVisitor& visit_;
  std::vector<Run> runs_;  // A heap.
  std::int64_t next_index_ = 0;
};

}  // namespace

FrameSource source_of(const store::Catalog& catalog, FrameSetId set) {
  return {catalog[set].name, catalog[set].path, set};
}

std::vector<FrameSource> sets_named(const store::Catalog& catalog,
                                    const std::optional<std::string>& name) {
  std::vector<FrameSource> found;
  for (std::uint32_t id = 0; id < catalog.frame_sets.size(); ++id) {
    const FrameSet& set = catalog.frame_sets[id];
    if (!name || set.name == *name || full_name(set.path, set.name) == *name) {
      found.push_back(source_of(catalog, FrameSetId{id}));
    }
  }
  if (!name || !found.empty()) return found;
  throw RequestError(fmt::format("no frame set is named '{}'; {}", *name,
                                 catalog.frame_sets.empty()
                                     ? "the capture has none, but --zone makes frames of any zone"
                                     : "`tickline frames` lists the sets"));
}

FrameSource zone_named(const store::Catalog& catalog, const std::string& name) {
  FrameSource source{.sites = sites_named(catalog, name)};
  source.sites[raw(kUnknownSite)] = false;
  source.name = name;
  bool is_first = true;
  for (std::size_t id = 0; id < source.sites.size(); ++id) {
    if (!source.sites[id]) continue;
    const Site& site = catalog.sites[id];
    source.name = site.name;
    // A bare name may stand for zones of several paths.
    source.path = is_first || site.path == source.path ? site.path : "";
    is_first = false;
  }
  return source;
}

void read_frames(store::Reader& reader, const FrameSource& source, const FrameVisitor& visit) {
  if (source.set) {
    store::for_each_frame(reader, *source.set, {}, [&](const Frame& frame) {
      visit({frame.index, frame.start_ns, frame.duration_ns, frame.track});
    });
    return;
  }
  InstanceMerger merger(source.sites, visit);
  store::for_each_zone_block(
      reader, blocks_with(reader, source),
      [&](TrackId track, const store::ZoneBlock& block) { merger.add(track, block); });
  merger.release_before(INT64_MAX);
}

FrameSeries::FrameSeries(store::Reader& reader, FrameSource source, std::size_t held_limit)
    : reader_(&reader), source_(std::move(source)) {
  read_frames(reader, source_, [&](const SeriesFrame& frame) {
    if (static_cast<std::size_t>(durations_.count()) < held_limit) {
      held_.push_back(frame);
    } else if (!held_.empty()) {
      held_ = std::vector<SeriesFrame>();
    }
    durations_.add(frame.duration_ns);
  });
  median_ns_ = durations_.percentile_ns(500);
}

Budget FrameSeries::budget(std::optional<Nanos> asked_ns) const {
  if (asked_ns) return {*asked_ns, Budget::Origin::kOption};
  const Nanos programs_ns = source_.set ? reader_->catalog()[*source_.set].budget_ns : 0;
  if (programs_ns > 0) return {programs_ns, Budget::Origin::kProgram};
  return {saturating_add(median_ns_, median_ns_), Budget::Origin::kMedian};
}

void FrameSeries::for_each(const FrameVisitor& visit) const {
  if (std::ssize(held_) != durations_.count()) return read_frames(*reader_, source_, visit);
  for (const SeriesFrame& frame : held_) visit(frame);
}

}  // namespace tickline::analysis

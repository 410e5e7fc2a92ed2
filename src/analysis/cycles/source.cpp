#include "analysis/cycles/source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "analysis/common/names.hpp"
#include "model/error.hpp"
#include "store/codec/activity_rows.hpp"
#include "store/read/events.hpp"
#include "store/read/rows_in_order.hpp"
#include "store/read/zones.hpp"

namespace tickline::analysis {
namespace {

// A recorded loop stays in one process, so two of its threads tell all that matters here.
std::set<TrackId> threads_of(store::Reader& reader, const LoopSource& source) {
  std::set<TrackId> threads;
  read_loop(reader, source, [&](const LoopEvent& event) {
    if (event.step == LoopStep::kCycle)
      threads.insert(reader.catalog()[event.track].parent.value_or(event.track));
    return !source.loop || threads.size() < 2;
  });
  return threads;
}

std::vector<Gap> gaps_of(store::Reader& reader, const LoopSource& source) {
  const store::Catalog& catalog = reader.catalog();
  std::vector<Gap> gaps;
  store::for_each_gap(reader, {}, [&](const Gap& gap) {
    if (!source.loop || gap.process == catalog[*source.loop].process) gaps.push_back(gap);
  });
  const auto has_track = [](const Gap& gap) { return gap.track.has_value(); };
  if (gaps.empty() || (source.loop && std::ranges::none_of(gaps, has_track))) return gaps;

  const std::set<TrackId> threads = threads_of(reader, source);
  std::set<ProcessId> processes;
  for (const TrackId thread : threads) processes.insert(catalog[thread].process);
  std::erase_if(gaps, [&](const Gap& gap) {
    return !processes.contains(gap.process) ||
           (gap.track && threads.size() == 1 && !threads.contains(*gap.track));
  });
  return gaps;
}

}  // namespace

LoopSource source_of(const store::Catalog& catalog, LoopId loop) {
  const Site& site = catalog[catalog[loop].site];
  return {site.name, site.path, loop};
}

std::vector<LoopSource> loops_named(const store::Catalog& catalog,
                                    const std::optional<std::string>& name) {
  std::vector<LoopSource> found;
  for (std::uint32_t id = 0; id < catalog.loops.size(); ++id) {
    LoopSource source = source_of(catalog, LoopId{id});
    if (!name || source.name == *name || full_name(source.path, source.name) == *name)
      found.push_back(std::move(source));
  }
  if (!name || !found.empty()) return found;
  throw RequestError(fmt::format("no loop is named '{}'; {}", *name,
                                 catalog.loops.empty()
                                     ? "the capture has none, but --zone makes a loop of any zone"
                                     : "`tickline cycles --list` lists the loops"));
}

LoopSource zone_as_loop(store::Reader& reader, const std::string& name,
                        std::optional<Nanos> period_ns,
                        std::optional<std::vector<TrackId>> tracks) {
  const FrameSource zone = zone_named(reader.catalog(), name);
  LoopSource source{zone.name, zone.path,         std::nullopt,
                    zone,      std::move(tracks), period_ns.value_or(0),
                    !period_ns};
  if (period_ns) return source;
  Durations intervals;
  std::optional<Nanos> last_ns;
  read_loop(reader, source, [&](const LoopEvent& event) {
    if (last_ns) intervals.add(std::max<Nanos>(event.start_ns - *last_ns, 0));
    last_ns = event.start_ns;
    return true;
  });
  source.period_ns = intervals.percentile_ns(500);
  return source;
}

void read_loop(store::Reader& reader, const LoopSource& source,
               const std::function<bool(const LoopEvent&)>& visit) {
  if (source.loop) {
    const store::Catalog& catalog = reader.catalog();
    const LoopId loop = *source.loop;
    store::RowsInOrder rows(reader, store::BlockKind::kLoopEvents,
                            {{raw(loop), catalog.clock_of(catalog[loop].process)}}, {});
    while (rows.next() &&
           visit(store::loop_event_from(catalog, loop, rows.time_ns(), rows.row()))) {
    }
    return;
  }
  const store::Selection selection{{}, source.tracks};
  bool is_wanted = true;
  read_frames(reader, source.zone, [&](const SeriesFrame& zone) {
    if (!is_wanted || !zone.track || !selection.has(*zone.track)) return;
    is_wanted = visit({.track = *zone.track,
                       .start_ns = zone.start_ns,
                       .end_ns = zone.end_ns(),
                       .has_end = true,
                       .value_ns = source.period_ns});
  });
}

LoopGaps::LoopGaps(store::Reader& reader, const LoopSource& source) {
  std::vector<Gap> gaps = gaps_of(reader, source);
  std::ranges::sort(gaps, {}, &Gap::start_ns);
  for (const Gap& gap : gaps) {
    if (gaps_.empty() || gap.start_ns > gaps_.back().second)
      gaps_.emplace_back(gap.start_ns, gap.start_ns);
    gaps_.back().second = std::max(gaps_.back().second, gap.end_ns);
  }
}

bool LoopGaps::search(Nanos first_ns, Nanos last_ns) const {
  const auto next =
      std::ranges::partition_point(gaps_, [&](const auto& gap) { return gap.second < first_ns; });
  return next != gaps_.end() && next->first <= last_ns;
}

}  // namespace tickline::analysis

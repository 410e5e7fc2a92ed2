#include "analysis/utilization/pauses.hpp"

#include <algorithm>

#include "analysis/frames/series.hpp"
#include "store/codec/row_block.hpp"
#include "store/read/activity.hpp"
#include "store/search/candidates.hpp"

namespace tickline::analysis {
namespace {

constexpr std::int64_t kPausesBetweenReports = 1 << 16;

class Gatherer {
 public:
  Gatherer(store::Reader& reader, const UtilizationChoice& choice)
      : reader_(reader),
        catalog_(reader.catalog()),
        choice_(choice),
        from_ns_(std::max<Nanos>(choice.selection.range.from_ns, 0)),
        to_ns_(std::min({choice.selection.range.to_ns, catalog_.info.duration_ns, kMaxTime})),
        is_chosen_(catalog_.processes.size(), !choice.selection.tracks) {
    for (const TrackId track : choice.selection.tracks.value_or(std::vector<TrackId>())) {
      is_chosen_[raw(catalog_[track].process)] = true;
    }
    found_.by_process.resize(catalog_.processes.size());
    found_.zone_sites.resize(catalog_.sites.size());
    for (const std::string& name : choice.zones) {
      const std::vector<bool> sites = zone_named(catalog_, name).sites;
      for (std::size_t site = 0; site < sites.size(); ++site) {
        if (sites[site]) found_.zone_sites[site] = true;
      }
    }
  }

  GatheredPauses gather() && {
    for (std::uint32_t id = 0; id < is_chosen_.size(); ++id) {
      if (is_chosen_[id] && choice_.includes_any_kind()) read_pauses(ProcessId{id});
    }
    read_zones();
    for (std::optional<std::vector<PauseInterval>>& intervals : found_.by_process) {
      if (!intervals || std::ranges::is_sorted(*intervals, {}, &PauseInterval::start_ns)) continue;
      std::ranges::sort(*intervals, {}, &PauseInterval::start_ns);
    }
    return std::move(found_);
  }

 private:
  std::vector<PauseInterval>& intervals_of(ProcessId process) {
    std::optional<std::vector<PauseInterval>>& intervals = found_.by_process[raw(process)];
    return intervals ? *intervals : intervals.emplace();
  }

  void add(const Pause& pause, PauseSource source) {
    const Nanos start_ns = std::max(pause.start_ns, from_ns_);
    const Nanos end_ns = std::min(pause.end_ns, to_ns_);
    if (start_ns >= end_ns || (pause.is_dedicated && choice_.is_per_processor)) return;
    if (!pause.stops_process && !choice_.selection.has(pause.track)) return;
    SourceTotal& total = found_.totals.at(raw(source));
    ++total.count;
    total.total_ns = saturating_add(total.total_ns, end_ns - start_ns);
    total.max_ns = std::max(total.max_ns, end_ns - start_ns);
    if (!choice_.includes(source)) return;
    intervals_of(catalog_[pause.track].process)
        .push_back(PauseInterval{start_ns, end_ns, pause.site,
                                 raw(thread_of(catalog_, pause.track)), source,
                                 pause.stops_process});
  }

  void read_pauses(ProcessId process) {
    std::size_t count = 0;
    for (const store::BlockRef& block :
         reader_.blocks(store::BlockKind::kPauses, raw(process), {})) {
      count += std::min(static_cast<std::size_t>(block.count), store::kMaxBlockRows);
    }
    if (count == 0 && !processors_plot(catalog_, process)) return;
    // What stays unused is never touched, and so takes no memory.
    intervals_of(process).reserve(count);
    std::int64_t seen = 0;
    store::for_each_pause(reader_, process, choice_.selection.range, [&](const Pause& pause) {
      if (++seen % kPausesBetweenReports == 0) {
        reader_.report_progress(static_cast<double>(seen) / static_cast<double>(count));
      }
      add(pause, static_cast<PauseSource>(pause.kind));
    });
  }

  // A pause that never ended is only a zone. A scheduler's trace ends all of its pauses.
  bool may_have_unfinished_pauses() const {
    const auto is_of_scheduler = [](const Plot& plot) {
      return plot.kind == PlotKind::kProcessors;
    };
    const auto schedulers = std::ranges::count_if(catalog_.plots, is_of_scheduler);
    return choice_.includes_any_kind() && schedulers < std::ssize(catalog_.processes) &&
           (catalog_.info.unfinished_zones > 0 || catalog_.info.complete == 0);
  }

  void read_zones() {
    const bool checks_pauses = may_have_unfinished_pauses();
    if (choice_.zones.empty() && !checks_pauses) return;
    const auto is_wanted = [&](std::uint32_t site, bool /*has_text*/) {
      return site < catalog_.sites.size() &&
             (found_.zone_sites[site] ||
              (checks_pauses && catalog_.sites[site].role == SiteRole::kPause));
    };
    std::vector<store::BlockRef> blocks;
    for (const store::Candidate& candidate :
         store::find_candidates(reader_, store::BlockKind::kZones, {}, {is_wanted})) {
      if (is_chosen_[raw(catalog_.tracks[candidate.block.owner].process)]) {
        blocks.push_back(candidate.block);
      }
    }
    std::vector<Nanos> instance_ends_ns(catalog_.tracks.size(), INT64_MIN);
    store::for_each_zone_block(reader_, blocks, [&](TrackId track, const store::ZoneBlock& block) {
      for (const store::Zone& zone : block.zones) {
        if (is_wanted(raw(zone.site), false)) add_zone(track, zone, instance_ends_ns[raw(track)]);
      }
    });
  }

  void add_zone(TrackId track, const store::Zone& zone, Nanos& instance_end_ns) {
    const Nanos end_ns = saturating_add(zone.start_ns, zone.duration_ns);
    const bool is_instance = found_.zone_sites[raw(zone.site)];
    if (zone.state != store::ZoneState::kFinished) {
      // Nobody knows when it ended. One on another thread may have stopped the process.
      const bool matters = !is_instance || choice_.selection.has(track);
      if (matters && zone.start_ns < choice_.selection.range.to_ns) ++found_.unfinished;
    } else if (is_instance && end_ns > instance_end_ns) {
      instance_end_ns = end_ns;
      intervals_of(catalog_[track].process);
      add({track, zone.site, zone.start_ns, end_ns}, PauseSource::kZone);
    }
  }

  store::Reader& reader_;
  const store::Catalog& catalog_;
  const UtilizationChoice& choice_;
  Nanos from_ns_;
  Nanos to_ns_;
  std::vector<bool> is_chosen_;  // Of each process.
  GatheredPauses found_;
};

}  // namespace

GatheredPauses gather_pauses(store::Reader& reader, const UtilizationChoice& choice) {
  return Gatherer(reader, choice).gather();
}

TrackId thread_of(const store::Catalog& catalog, TrackId track) {
  const TrackKind kind = catalog[track].kind;
  const bool is_child = kind == TrackKind::kOverflow || kind == TrackKind::kExplicit;
  return is_child ? catalog[track].parent.value_or(track) : track;
}

std::optional<PlotId> processors_plot(const store::Catalog& catalog, ProcessId process) {
  const auto plot = std::ranges::find_if(catalog.plots, [&](const Plot& one) {
    return one.kind == PlotKind::kProcessors && one.process == process;
  });
  if (plot == catalog.plots.end()) return std::nullopt;
  return static_cast<PlotId>(plot - catalog.plots.begin());
}

}  // namespace tickline::analysis

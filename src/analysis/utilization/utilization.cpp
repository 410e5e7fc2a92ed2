#include "analysis/utilization/utilization.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "analysis/check/missing_data.hpp"
#include "analysis/common/caveats.hpp"
#include "model/error.hpp"

namespace tickline::analysis {
namespace {

// Each processor's series repeats the stops of its process. This many steps take 700 MB.
constexpr std::size_t kMaxRepeatedSteps = 50'000'000;

// Any thread may stop its process, so events that another one lost matter too.
store::Selection exposed_to_loss(const UtilizationChoice& choice) {
  return choice.includes_any_kind() ? store::Selection{choice.selection.range} : choice.selection;
}

std::string zone_outage(const store::Catalog& catalog, const std::vector<bool>& sites) {
  for (std::size_t site = 0; site < sites.size(); ++site) {
    if (!sites[site]) continue;
    std::string outage = group_outage(catalog, catalog.sites[site].group);
    if (!outage.empty()) return outage;
  }
  return {};
}

// Those that stop the process, joined where they overlap.
std::vector<PauseInterval> stops_among(const std::vector<PauseInterval>& pauses) {
  std::vector<PauseInterval> stops;
  for (const PauseInterval& pause : pauses) {
    if (!pause.stops_process) continue;
    if (stops.empty() || stops.back().end_ns < pause.start_ns) stops.push_back(pause);
    stops.back().end_ns = std::max(stops.back().end_ns, pause.end_ns);
  }
  return stops;
}

}  // namespace

Utilization::Utilization(store::Reader& reader, const UtilizationChoice& choice)
    : pauses_(gather_pauses(reader, choice)),
      track_count_(reader.catalog().tracks.size()),
      is_per_processor_(choice.is_per_processor),
      warnings_(caveats(reader, exposed_to_loss(choice))) {
  PauseSweep sweep(track_count_);
  for (const ProcessProcessors& processors : find_processors(reader, choice, pauses_)) {
    if (is_per_processor_) {
      add_each(reader.catalog(), processors, sweep);
    } else {
      add_whole(processors, choice.processors, sweep);
    }
  }
  std::erase_if(warnings_, [](const Warning& one) { return one.code == "unfinished_zones"; });
  if (pauses_.unfinished > 0) {
    warnings_.push_back({"unfinished_pauses",
                         "Pauses that never ended are left out, so utilization may be too high",
                         pauses_.unfinished});
  }
  if (const std::string outage = zone_outage(reader.catalog(), pauses_.zone_sites);
      !outage.empty()) {
    warnings_.push_back({"group_off", "Pauses may be missing: " + outage, 1});
  }
}

void Utilization::add_whole(const ProcessProcessors& processors,
                            std::optional<std::int64_t> fixed_count, PauseSweep& sweep) {
  const auto [first_ns, last_ns] = processors.span;
  std::map<Nanos, std::int64_t> changes;
  if (fixed_count) {
    changes[first_ns] = *fixed_count;
  } else {
    for (const ProcessorLife& processor : processors.lives) {
      ++changes[processor.life.first_ns];
      --changes[processor.life.last_ns];
    }
  }
  SeriesOwner& owner = owners_.emplace_back(SeriesOwner{processors.process});
  std::int64_t count = 0;
  for (const auto& [time_ns, change] : changes) {
    owner.counts.push_back({time_ns, count += change});
    owner.most_processors = std::max(owner.most_processors, count);
  }
  series_.push_back(
      sweep.run(*pauses_.by_process[raw(processors.process)], owner.counts, {first_ns, last_ns}));
  steps_ += series_.back().step_count();
}

void Utilization::add_each(const store::Catalog& catalog, const ProcessProcessors& processors,
                           PauseSweep& sweep) {
  const std::vector<PauseInterval>& pauses = *pauses_.by_process[raw(processors.process)];
  const std::vector<PauseInterval> stops = stops_among(pauses);
  std::map<TrackId, std::vector<const PauseInterval*>> by_track;
  for (const PauseInterval& pause : pauses) {
    if (pause.stops_process) continue;
    const TrackId track{pause.track};
    if (processors.is_scheduled && catalog[track].kind != TrackKind::kProcessor) {
      throw RequestError(fmt::format(
          "'{}' is a zone of a goroutine, which has no processor of its own; use the whole system",
          catalog[pause.site].name));
    }
    by_track[track].push_back(&pause);
  }
  std::size_t repeated_steps = 0;
  std::vector<PauseInterval> own;
  for (const auto& [life, track] : processors.lives) {
    own.assign(std::ranges::upper_bound(stops, life.first_ns, {}, &PauseInterval::end_ns),
               std::ranges::lower_bound(stops, life.last_ns, {}, &PauseInterval::start_ns));
    const std::ptrdiff_t stop_count = std::ssize(own);
    repeated_steps += 2 * own.size();
    if (repeated_steps > kMaxRepeatedSteps) {
      throw RequestError(
          "there are too many threads and stops for the view per processor; narrow it with "
          "--thread, --from or --to");
    }
    if (track) {
      for (const PauseInterval* pause : by_track[*track]) {
        if (pause->end_ns > life.first_ns && pause->start_ns < life.last_ns) own.push_back(*pause);
      }
    }
    std::ranges::inplace_merge(own, own.begin() + stop_count, {}, &PauseInterval::start_ns);
    series_.push_back(sweep.run(own, {}, {life.first_ns, life.last_ns}));
    owners_.push_back({processors.process, track});
    steps_ += series_.back().step_count();
  }
}

bool Utilization::has_pauses() const {
  return std::ranges::any_of(pauses_.by_process, [](const auto& one) { return one.has_value(); });
}

double Utilization::mean() const {
  double lost = 0;
  double whole = 0;
  for (const Series& one : series_) {
    lost += to_real(one.total_loss());
    whole += to_real(loss_of(kFullLevel, one.length_ns()));
  }
  return whole > 0 ? (whole - lost) / whole : 1;
}

std::size_t Utilization::size_bytes() const {
  std::size_t size = steps_ * 14 + series_.size() * (sizeof(Series) + sizeof(SeriesOwner));
  for (const auto& intervals : pauses_.by_process) {
    if (intervals) size += intervals->size() * sizeof(PauseInterval);
  }
  return size;
}

WindowCauses Utilization::causes(const Window& window) const {
  const SeriesOwner& owner = owners_[window.series];
  const TimeRange range{window.start_ns, window.start_ns + window.duration_ns};
  WindowCauses found;
  std::vector<PauseInterval> inside;
  std::array<std::optional<PauseInterval>, kPauseSources> longest;
  std::array<Nanos, kPauseSources> longest_ns{};
  for (const PauseInterval& pause : *pauses_.by_process[raw(owner.process)]) {
    if (pause.start_ns >= range.to_ns) break;
    if (pause.end_ns <= range.from_ns) continue;
    if (is_per_processor_ && !pause.stops_process && TrackId{pause.track} != owner.track) continue;
    inside.push_back(pause);
    const Nanos covered_ns =
        std::min(pause.end_ns, range.to_ns) - std::max(pause.start_ns, range.from_ns);
    if (covered_ns <= longest_ns.at(raw(pause.source))) continue;
    longest_ns.at(raw(pause.source)) = covered_ns;
    longest.at(raw(pause.source)) = pause;
  }
  // A source's share is what the window gets back without it, once the later ones are gone.
  PauseSweep sweep(track_count_);
  Loss loss = sweep.run(inside, owner.counts, range).total_loss();
  for (std::size_t source = kPauseSources; source-- > 0;) {
    if (std::erase_if(inside,
                      [&](const PauseInterval& one) { return raw(one.source) == source; }) == 0) {
      continue;
    }
    const Loss rest = sweep.run(inside, owner.counts, range).total_loss();
    found.shares.at(source) =
        to_real(loss - rest) / to_real(loss_of(kFullLevel, window.duration_ns));
    loss = rest;
  }
  found.main_pause = longest.at(std::ranges::max_element(found.shares) - found.shares.begin());
  return found;
}

std::string utilization_doubt(store::Reader& reader, const UtilizationChoice& choice,
                              const Utilization& utilization) {
  std::string lost = lost_events(reader, exposed_to_loss(choice));
  if (!lost.empty()) return lost;
  for (const Warning& warning : utilization.warnings()) {
    if (warning.code != "paused" && warning.code != "unfinished_pauses" &&
        warning.code != "group_off") {
      continue;
    }
    return fmt::format("it rests on missing events ({}): {}", warning.code, warning.message);
  }
  return {};
}

}  // namespace tickline::analysis

#include "analysis/utilization/processors.hpp"

#include <algorithm>
#include <map>

#include "model/error.hpp"
#include "store/read/events.hpp"

namespace tickline::analysis {
namespace {

using store::Life;

// Far beyond any machine: a capture that claims more would only exhaust the memory.
constexpr std::size_t kMaxProcessorLives = 1 << 20;

Life common_part(Life a, Life b) {
  return {std::max(a.first_ns, b.first_ns), std::min(a.last_ns, b.last_ns)};
}

void add_scheduled(store::Reader& reader, const store::Selection& selection, PlotId plot,
                   ProcessProcessors& found) {
  const store::Catalog& catalog = reader.catalog();
  std::map<std::int64_t, TrackId> by_number;
  for (std::uint32_t id = 0; id < catalog.tracks.size(); ++id) {
    const Track& track = catalog.tracks[id];
    if (track.process != found.process || track.kind != TrackKind::kProcessor) continue;
    by_number.emplace(track.sort_index, TrackId{id});
  }
  std::vector<std::pair<Nanos, double>> counts;
  store::for_each_sample(reader, plot, {}, [&](Nanos time_ns, Number value) {
    counts.emplace_back(time_ns, std::visit([](auto n) { return static_cast<double>(n); }, value));
    found.span.include({time_ns, time_ns});
  });
  std::ranges::stable_sort(counts, {}, [](const auto& count) { return count.first; });
  counts.emplace_back(found.span.last_ns, 0);

  std::vector<Nanos> added_ns;  // Of those in use, by number.
  std::size_t lives = 0;
  for (const auto& [time_ns, count] : counts) {
    while (static_cast<double>(added_ns.size()) < count) {
      if (++lives > kMaxProcessorLives) throw Error("the count of processors is not plausible");
      added_ns.push_back(time_ns);
    }
    for (; !added_ns.empty() && static_cast<double>(added_ns.size()) > count; added_ns.pop_back()) {
      const auto known = by_number.find(std::ssize(added_ns) - 1);
      const auto track = known == by_number.end() ? std::nullopt : std::optional(known->second);
      if (selection.tracks && !(track && selection.has(*track))) continue;
      found.lives.push_back({{added_ns.back(), time_ns}, track});
    }
  }
}

// For each thread of the processes without a scheduler, with the events of its child tracks.
std::vector<Life> thread_lives(store::Reader& reader, const std::vector<bool>& has_threads,
                               const GatheredPauses& pauses) {
  const store::Catalog& catalog = reader.catalog();
  std::vector<bool> is_wanted;
  is_wanted.reserve(catalog.tracks.size());
  for (const Track& track : catalog.tracks) is_wanted.push_back(has_threads[raw(track.process)]);
  std::vector<Life> lives = store::track_lives(reader, is_wanted);
  for (std::uint32_t id = 0; id < lives.size(); ++id) {
    lives[raw(thread_of(catalog, TrackId{id}))].include(lives[id]);
  }
  for (std::size_t process = 0; process < has_threads.size(); ++process) {
    if (!has_threads[process]) continue;
    for (const PauseInterval& pause : *pauses.by_process[process]) {
      lives[pause.track].include({pause.start_ns, pause.end_ns});
    }
  }
  return lives;
}

void add_threads(store::Reader& reader, const UtilizationChoice& choice,
                 const GatheredPauses& pauses, std::vector<ProcessProcessors>& found) {
  const store::Catalog& catalog = reader.catalog();
  std::vector<bool> has_threads(catalog.processes.size());
  std::vector<ProcessProcessors*> by_process(catalog.processes.size());
  // Any track is a processor if it is paused, such as a device's queue under --zone.
  std::vector<bool> is_paused(catalog.tracks.size());
  for (ProcessProcessors& one : found) {
    if (one.is_scheduled) continue;
    has_threads[raw(one.process)] = true;
    by_process[raw(one.process)] = &one;
    if (catalog.processes.size() == 1) one.span = {0, catalog.info.duration_ns};
    for (const PauseInterval& pause : *pauses.by_process[raw(one.process)])
      is_paused[pause.track] = true;
  }
  if (std::ranges::find(has_threads, true) == has_threads.end()) return;

  // A zone says nothing about the other threads, and idle ones would hide how long it takes.
  const bool has_all_threads = choice.includes_any_kind() || choice.selection.tracks;
  const std::vector<Life> lives = thread_lives(reader, has_threads, pauses);
  for (std::uint32_t id = 0; id < lives.size(); ++id) {
    const Track& track = catalog.tracks[id];
    ProcessProcessors* owner = by_process[raw(track.process)];
    if (owner == nullptr) continue;
    owner->span.include(lives[id]);
    const bool is_processor =
        is_paused[id] || (has_all_threads && track.kind == TrackKind::kThread);
    if (is_processor && choice.selection.has(TrackId{id})) {
      owner->lives.push_back({lives[id], TrackId{id}});
    }
  }
}

}  // namespace

std::vector<ProcessProcessors> find_processors(store::Reader& reader,
                                               const UtilizationChoice& choice,
                                               const GatheredPauses& pauses) {
  std::vector<ProcessProcessors> found;
  for (std::uint32_t id = 0; id < pauses.by_process.size(); ++id) {
    if (!pauses.by_process[id]) continue;
    const std::optional<PlotId> plot = processors_plot(reader.catalog(), ProcessId{id});
    found.push_back({.process = ProcessId{id}, .is_scheduled = plot.has_value()});
    if (!plot) continue;
    add_scheduled(reader, choice.selection, *plot, found.back());
    // It would get only the stops, and so look better than it was.
    if (choice.selection.tracks && choice.includes_any_kind() && found.back().lives.empty()) {
      throw RequestError("the collector's pauses belong to processors; choose one, such as P0");
    }
  }
  add_threads(reader, choice, pauses, found);

  const TimeRange range = choice.selection.range;
  const Life capture{0, std::min(reader.info().duration_ns, kMaxTime)};
  for (ProcessProcessors& one : found) {
    one.span = common_part(one.span, common_part(capture, {range.from_ns, range.to_ns}));
    for (ProcessorLife& processor : one.lives)
      processor.life = common_part(processor.life, one.span);
    std::erase_if(one.lives, [](const ProcessorLife& each) { return !each.life.has_length(); });
  }
  std::erase_if(found, [](const ProcessProcessors& one) { return !one.span.has_length(); });
  return found;
}

}  // namespace tickline::analysis

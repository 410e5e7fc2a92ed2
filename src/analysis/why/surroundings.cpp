#include "analysis/why/surroundings.hpp"

#include "analysis/why/groups_off.hpp"
#include "store/read/events.hpp"

namespace tickline::analysis {
namespace {

constexpr std::size_t kMessagesListed = 8;
constexpr std::size_t kPlotChangesListed = 6;
constexpr std::size_t kPlotsExamined = 500;
// A plot has changed if it leaves what it did in this many frames before,
constexpr double kFramesOfHistory = 30;
// by more than it varied then, and by this share of its value.
constexpr double kSlightestChange = 0.1;

void add_messages(store::Reader& reader, ProcessId process, Explanation& explanation) {
  const SeriesFrame& frame = explanation.frame;
  const TimeRange range{saturating_subtract(frame.start_ns, explanation.typical_ns),
                        frame.end_ns()};
  const auto weight = [&](const store::OwnedMessage& message) {
    return std::tuple(message.is_marker, message.severity, message.time_ns >= frame.start_ns,
                      message.track == explanation.track, -message.id);
  };
  std::vector<store::OwnedMessage>& kept = explanation.messages;
  const auto keep_if_weighty = [&](const Message& message, std::int64_t id) {
    kept.push_back({id, message.track, message.time_ns, message.severity, message.is_marker,
                    std::string(message.path), std::string(message.text)});
    if (kept.size() <= kMessagesListed) return;
    kept.erase(std::min_element(kept.begin(), kept.end(), [&](const auto& a, const auto& b) {
      return weight(a) < weight(b);
    }));
    ++explanation.hidden_messages;
  };
  const std::vector<Track>& tracks = reader.catalog().tracks;
  for (std::uint32_t id = 0; id < tracks.size(); ++id) {
    if (tracks[id].process != process) continue;
    store::for_each_message(reader, TrackId{id}, range, keep_if_weighty);
  }
  std::sort(kept.begin(), kept.end(), [](const auto& a, const auto& b) {
    return std::tie(a.time_ns, a.id) < std::tie(b.time_ns, b.id);
  });
}

struct PlotPoint {
  Nanos time_ns = INT64_MIN;
  double value = 0;
};

// Of some samples.
struct Extremes {
  std::optional<PlotPoint> lowest, highest, last;

  void add(PlotPoint point) {
    if (!lowest || point.value < lowest->value) lowest = point;
    if (!highest || point.value > highest->value) highest = point;
    if (!last || point.time_ns >= last->time_ns) last = point;
  }
};

Extremes extremes_in(store::Reader& reader, PlotId plot, TimeRange range) {
  Extremes extremes;
  store::for_each_sample(reader, plot, range, [&](Nanos time_ns, Number number) {
    const double value = std::visit([](auto any) { return static_cast<double>(any); }, number);
    if (std::isfinite(value)) extremes.add({time_ns, value});
  });
  return extremes;
}

// What the plot did in the range, or else the value that it had all through it.
Extremes history_of(store::Reader& reader, PlotId id, TimeRange range) {
  const Plot& plot = reader.catalog()[id];
  Extremes history = extremes_in(reader, id, range);
  const bool is_cleared = is_stat(plot.kind) && !is_kept(plot.kind);
  if (history.last) return history;
  const ClockId clock = reader.catalog().clock_of(plot.process);
  const std::vector<store::BlockRef> earlier = reader.blocks(
      store::BlockKind::kSamples, raw(id), reader.to_clock_range(clock, {.to_ns = range.from_ns}));
  if (!is_cleared && !earlier.empty()) {
    const Nanos first_ns = reader.to_capture_time(clock, earlier.back().first_ns);
    const std::optional<PlotPoint> last = extremes_in(reader, id, {first_ns, range.from_ns}).last;
    if (last) history.add(*last);
  }
  if (!history.last && plot.kind != PlotKind::kSamples && range.to_ns > 0) history.add({});
  return history;
}

std::optional<PlotChange> change_in(store::Reader& reader, PlotId plot,
                                    const Explanation& explanation) {
  Nanos from_ns = explanation.frame.start_ns;
  // A stat's sample stands at the start of its own frame.
  if (const std::optional<FrameSetId> set = reader.catalog()[plot].frame_set) {
    const auto frame = store::frame_before(reader, *set, saturating_add(from_ns, 1));
    if (frame && frame->duration_ns > saturating_subtract(from_ns, frame->start_ns)) {
      from_ns = frame->start_ns;
    }
  }
  const Extremes during = extremes_in(reader, plot, {from_ns, explanation.frame.end_ns()});
  if (!during.last) return std::nullopt;
  const Nanos history_ns = to_nanos(kFramesOfHistory * static_cast<double>(explanation.typical_ns));
  const Extremes before =
      history_of(reader, plot, {saturating_subtract(from_ns, history_ns), from_ns});
  if (!before.last) return std::nullopt;

  const double rise = during.highest->value - before.highest->value;
  const double fall = before.lowest->value - during.lowest->value;
  const double usual = std::max(before.highest->value - before.lowest->value,
                                kSlightestChange * std::abs(before.last->value));
  if (std::max(rise, fall) <= usual) return std::nullopt;
  const PlotPoint& point = rise > fall ? *during.highest : *during.lowest;
  return PlotChange{plot, point.time_ns, before.last->value, point.value};
}

// A program often counts the same bytes twice: as a pool's allocations, and in a memory stat.
bool repeats(const store::Catalog& catalog, const PlotChange& change, const PlotChange& other) {
  const Plot& stat = catalog[change.plot];
  const Plot& plot = catalog[other.plot];
  if (stat.kind != PlotKind::kMemory) return false;
  const double rise = change.value - change.before;
  const double others_rise = other.value - other.before;
  if (plot.kind == PlotKind::kMemory) {
    return plot.partner == change.plot && rise == others_rise;
  }
  if (plot.kind != PlotKind::kPool) return false;
  // The stat has only the frame's last value, and so may miss the pool's peak.
  const bool is_namesake = stat.name == plot.name && (stat.path.empty() || stat.path == plot.path);
  return is_namesake ? (rise > 0) == (others_rise > 0)
                     : change.before == other.before && change.value == other.value;
}

void add_plot_changes(store::Reader& reader, ProcessId process, Explanation& explanation) {
  std::vector<PlotChange>& changes = explanation.plot_changes;
  const std::vector<Plot>& plots = reader.catalog().plots;
  for (std::uint32_t id = 0, examined = 0; id < plots.size() && examined < kPlotsExamined; ++id) {
    if (plots[id].process != process) continue;
    ++examined;
    if (const auto change = change_in(reader, PlotId{id}, explanation)) changes.push_back(*change);
  }
  std::erase_if(changes, [&, all = changes](const PlotChange& change) {
    return std::any_of(all.begin(), all.end(), [&](const PlotChange& other) {
      return repeats(reader.catalog(), change, other);
    });
  });
  const auto size_of = [](const PlotChange& change) {
    const double scale = std::max(std::abs(change.value), std::abs(change.before));
    return std::abs(change.value / scale - change.before / scale);
  };
  std::stable_sort(changes.begin(), changes.end(),
                   [&](const auto& a, const auto& b) { return size_of(a) > size_of(b); });
  changes.resize(std::min(changes.size(), kPlotChangesListed));
}

}  // namespace

void add_surroundings(store::Reader& reader, ProcessId process, Explanation& explanation) {
  add_messages(reader, process, explanation);
  add_plot_changes(reader, process, explanation);
  explanation.groups_off = find_groups_off(reader, process, explanation);
  const SeriesFrame& frame = explanation.frame;
  store::for_each_gap(reader, {frame.start_ns, frame.end_ns()}, [&](const Gap& gap) {
    if (gap.process != process) return;
    ++explanation.gaps;
    explanation.dropped_events = saturating_add(explanation.dropped_events, gap.dropped_events);
  });
}

}  // namespace tickline::analysis

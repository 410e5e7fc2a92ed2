#include "record/decode/series.hpp"

#include <bit>
#include <numeric>

namespace tickline::record {
namespace {

// Their starts were lost, or are still in another thread's chunk.
constexpr std::size_t kMaxWaitingFrames = 4096;

PlotUnit stored_unit(std::uint32_t unit) {
  if (unit <= TL_UNIT_TIMECODE) return static_cast<PlotUnit>(unit);
  if (unit <= TL_UNIT_INTERVAL) return PlotUnit::kNanoseconds;
  return unit == TL_UNIT_FRACTION ? PlotUnit::kPercent : PlotUnit::kNumber;
}

Plot named_plot(ProcessContext& context, const Definition& definition, PlotUnit unit) {
  const auto [path, leaf] = split_path(definition.name);
  return {.process = context.process,
          .name = std::string(leaf),
          .path = std::string(path),
          .unit = unit,
          .group = context.definitions.group_name(definition.group)};
}

}  // namespace

bool Series::add(const TlPlotRecord& record, Nanos time_ns) {
  if (record.plot == kTlNoRoomDefinition) {
    context_.skip(Problem::kTooManyNames);
    return true;
  }
  const std::optional<Definition> definition = context_.definitions.get(record.plot, kTlDefinePlot);
  if (!definition) return false;
  const std::optional<Nanos> chosen_ns = context_.choose_time(record.time_ns, time_ns);
  if (!chosen_ns) return true;
  const std::uint32_t unit = definition->number & ~std::uint32_t{TL_IMPL_UNIT_FROM_ZERO};
  const auto [entry, is_new] = plots_.try_emplace(record.plot);
  if (is_new) {
    Plot plot = named_plot(context_, *definition, stored_unit(unit));
    plot.starts_at_zero = unit != definition->number;
    entry->second.id = context_.sink.add_plot(plot);
  }
  const Number given = record.is_real != 0 ? Number(std::bit_cast<double>(record.value_bits))
                                           : Number(static_cast<std::int64_t>(record.value_bits));
  if (const std::optional<Number> value = convert(unit, given, *chosen_ns, entry->second)) {
    context_.sink.add_plot_sample(entry->second.id, *chosen_ns, *value);
  }
  return true;
}

std::optional<Number> Series::convert(std::uint32_t unit, Number value, Nanos time_ns,
                                      Plotted& plotted) const {
  const double real = std::visit([](auto number) { return static_cast<double>(number); }, value);
  switch (unit) {
    case TL_UNIT_MICROSECONDS:
      return real * 1e3;
    case TL_UNIT_MILLISECONDS:
      return real * 1e6;
    case TL_UNIT_TICKS:
      return round_to_ns(context_.ticks_to_ns(real));
    case TL_UNIT_FRACTION:
      return real * 100;
    case TL_UNIT_INTERVAL: {
      // Another thread's later sample may have come first; the time since is then not known.
      const std::optional<Nanos> before_ns = plotted.last_ns;
      plotted.last_ns = std::max(time_ns, before_ns.value_or(time_ns));
      if (!before_ns || *before_ns > time_ns) return std::nullopt;
      return time_ns - *before_ns;
    }
    default:
      return value;
  }
}

void Series::add_duration(std::uint32_t site, Nanos start_ns, Nanos duration_ns) {
  auto plotted = plots_.find(site);
  if (plotted == plots_.end()) {
    const Definition definition = context_.definitions.site_definition(site);
    const Plot plot = named_plot(context_, definition, PlotUnit::kNanoseconds);
    const auto [shared, is_new] =
        durations_.try_emplace({plot.group, std::string(definition.name)});
    if (is_new) shared->second = context_.sink.add_plot(plot);
    plotted = plots_.try_emplace(site, Plotted{shared->second}).first;
  }
  context_.sink.add_plot_sample(plotted->second.id, start_ns, duration_ns);
}

bool Series::add(const TlStatRecord& record) {
  const std::optional<FrameSetId> set = context_.definitions.frame_set(record.set);
  if (!set || record.ordinal > kMaxBelievableCount ||
      !context_.definitions.get(record.stat, kTlDefineStat))
    return false;
  followed_set_ = set;
  waiting_[{*set, record.ordinal}].push_back({record.stat, record.value});
  if (waiting_.size() > kMaxWaitingFrames) waiting_.erase(waiting_.begin());
  return true;
}

void Series::add_frame(const Frame& frame) {
  const Nanos end_ns = frame.start_ns + frame.duration_ns;
  const TimeRange known = all_frames_.value_or(TimeRange{frame.start_ns, end_ns});
  all_frames_ = {std::min(known.from_ns, frame.start_ns), std::max(known.to_ns, end_ns)};
  Nanos& set_end_ns = ends_ns_.try_emplace(frame.set, end_ns).first->second;
  set_end_ns = std::max(set_end_ns, end_ns);
  if (const auto values = waiting_.extract({frame.set, frame.index})) {
    for (const Value& value : values.mapped()) add_value(value, frame.set, frame.start_ns);
  }
}

void Series::note_last_value(std::uint32_t stat, const TlStatValue& value) {
  if (context_.definitions.get(stat, kTlDefineStat)) last_values_.push_back({stat, value});
}

void Series::finish(Nanos time_ns) {
  if (all_frames_) {
    const auto followed = followed_set_ ? ends_ns_.find(*followed_set_) : ends_ns_.end();
    const bool ended_early =
        followed == ends_ns_.end() ||
        followed->second < std::midpoint(all_frames_->from_ns, all_frames_->to_ns);
    std::erase_if(last_values_, [](const Value& last) {
      return last.value.integer == 0 && last.value.real == 0 && last.value.calls == 0;
    });
    if (!ended_early || last_values_.empty()) return;
    context_.problems.add(Problem::kStatsWithoutFrames);
  }
  for (const Value& value : last_values_) {
    if (!plots_.contains(value.stat)) add_value(value, std::nullopt, time_ns);
  }
}

PlotId Series::stat_plot(std::uint32_t stat, std::optional<FrameSetId> set, bool may_have_pool) {
  if (const auto known = plots_.find(stat); known != plots_.end()) return known->second.id;
  const Definition definition =
      context_.definitions.get(stat, kTlDefineStat).value_or(Definition{});
  Plot plot = named_plot(context_, definition, PlotUnit::kNumber);
  plot.frame_set = set;
  plot.kind =
      definition.number == TL_KIND_ACCUMULATOR ? PlotKind::kAccumulator : PlotKind::kCounter;
  if (definition.number == TL_KIND_MEMORY) {
    plot.kind = PlotKind::kMemory;
    plot.unit = PlotUnit::kBytes;
    // A pool is defined before the stats in it, so there is no cycle.
    if (may_have_pool && definition.pool < stat &&
        context_.definitions.get(definition.pool, kTlDefineStat)) {
      plot.partner = stat_plot(definition.pool, set, false);
    }
  } else if (definition.number == TL_KIND_TIME) {
    Plot calls = plot;
    calls.name += " (calls)";
    calls.kind = PlotKind::kCalls;
    plot.partner = calls_[stat] = context_.sink.add_plot(calls);
    plot.kind = PlotKind::kTime;
    plot.unit = PlotUnit::kNanoseconds;
  }
  return plots_[stat].id = context_.sink.add_plot(plot);
}

void Series::add_value(const Value& value, std::optional<FrameSetId> set, Nanos time_ns) {
  const PlotId plot = stat_plot(value.stat, set);
  const TlStatValue& parts = value.value;
  const std::int64_t whole = saturating_add(
      parts.integer, round_to_ns(context_.ticks_to_ns(static_cast<double>(parts.ticks))));
  context_.sink.add_plot_sample(
      plot, time_ns,
      parts.is_real != 0 ? Number(static_cast<double>(whole) + parts.real) : Number(whole));
  if (const auto calls = calls_.find(value.stat); calls != calls_.end()) {
    context_.sink.add_plot_sample(calls->second, time_ns, static_cast<std::int64_t>(parts.calls));
  }
}

}  // namespace tickline::record

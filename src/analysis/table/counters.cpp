#include "analysis/table/counters.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "analysis/table/frame_window.hpp"
#include "analysis/table/groups.hpp"
#include "store/read/events.hpp"

namespace tickline::analysis {
namespace {

constexpr Number kZero{std::int64_t{0}};

// It holds every 64-bit integer exactly, on x86-64 and on ARM64.
long double wide(Number number) {
  return std::visit([](auto value) { return static_cast<long double>(value); }, number);
}

struct Sample {
  Nanos time_ns = 0;
  Number value;
};

class Figures {
 public:
  void add(Number value, std::int64_t frames) {
    if (frames <= 0) return;
    const long double exact = wide(value);
    if (row_.frames == 0 || exact < min_) {
      min_ = exact;
      row_.min = value;
    }
    if (row_.frames == 0 || exact > max_) {
      max_ = exact;
      row_.max = value;
    }
    row_.frames += frames;
    sum_ += exact * frames;
  }

  std::int64_t frames() const { return row_.frames; }

  CounterRow row(PlotId plot, Number last) {
    row_.plot = plot;
    row_.last = last;
    if (row_.frames > 0) row_.mean = static_cast<double>(sum_ / row_.frames);
    return row_;
  }

 private:
  CounterRow row_;
  long double min_ = 0;
  long double max_ = 0;
  long double sum_ = 0;
};

class CounterReader {
 public:
  CounterReader(store::Reader& reader, TimeRange range) : reader_(reader), range_(range) {}

  CounterRow read(PlotId id) {
    const Plot& plot = reader_.catalog()[id];
    Figures figures;
    Nanos first_ns = range_.to_ns;
    Sample last{INT64_MIN, kZero};
    store::for_each_sample(reader_, id, range_, [&](Nanos time_ns, Number value) {
      figures.add(value, 1);
      first_ns = std::min(first_ns, time_ns);
      if (time_ns >= last.time_ns) last = {time_ns, value};
    });
    const bool has_samples = figures.frames() > 0;
    if (!plot.frame_set) {
      const auto before = !has_samples && is_kept(plot.kind) ? value_before(id) : std::nullopt;
      if (before) figures.add(*before, 1);
      return figures.row(id, before.value_or(last.value));
    }

    const FrameSetId set = *plot.frame_set;
    const std::int64_t untouched = frames_in_range(set) - figures.frames();
    if (untouched <= 0) return figures.row(id, last.value);
    const std::int64_t trailing =
        has_samples ? count_frames(set, {saturating_add(last.time_ns, 1), range_.to_ns}) : 0;
    if (!is_kept(plot.kind)) {
      figures.add(kZero, untouched);
      return figures.row(id, trailing > 0 ? kZero : last.value);
    }
    const std::int64_t leading = count_frames(set, {range_.from_ns, first_ns});
    if (leading + trailing != untouched) return read_frame_by_frame(id, set);
    const Number before = value_before(id).value_or(kZero);
    figures.add(before, leading);
    figures.add(last.value, trailing);
    return figures.row(id, has_samples ? last.value : before);
  }

 private:
  std::vector<Sample> samples_in(PlotId plot, TimeRange range) {
    std::vector<Sample> samples;
    store::for_each_sample(reader_, plot, range, [&](Nanos time_ns, Number value) {
      samples.push_back({time_ns, value});
    });
    const auto earlier = [](const Sample& a, const Sample& b) { return a.time_ns < b.time_ns; };
    if (!std::is_sorted(samples.begin(), samples.end(), earlier)) {
      std::stable_sort(samples.begin(), samples.end(), earlier);
    }
    return samples;
  }

  std::optional<Number> value_before(PlotId plot) {
    const ClockId clock = reader_.catalog().clock_of(reader_.catalog()[plot].process);
    Nanos latest_block_ns = -kMaxTime;
    for (const store::BlockRef& block :
         reader_.blocks(store::BlockKind::kSamples, raw(plot),
                        reader_.to_clock_range(clock, {INT64_MIN, range_.from_ns}))) {
      latest_block_ns = std::max(latest_block_ns, block.first_ns);
    }
    const std::vector<Sample> samples =
        samples_in(plot, {reader_.to_capture_time(clock, latest_block_ns), range_.from_ns});
    return samples.empty() ? std::nullopt : std::optional(samples.back().value);
  }

  // For a kept stat that skips frames, as when its group was off for a time.
  CounterRow read_frame_by_frame(PlotId plot, FrameSetId set) {
    const auto [window, is_new] = windows_.try_emplace(set);
    if (is_new) window->second = frame_window(reader_, set, {range_});
    const std::vector<Sample> samples = samples_in(plot, range_);
    Figures figures;
    Number value = value_before(plot).value_or(kZero);
    auto next = samples.begin();
    for (const FrameWindow::Slot& frame : window->second.frames) {
      for (; next != samples.end() && next->time_ns <= frame.start_ns; ++next) value = next->value;
      figures.add(value, 1);
    }
    return figures.row(plot, value);
  }

  std::int64_t frames_in_range(FrameSetId set) {
    const auto [count, is_new] = frame_counts_.try_emplace(set);
    if (is_new) count->second = count_frames(set, range_);
    return count->second;
  }

  std::int64_t count_frames(FrameSetId set, TimeRange capture_range) {
    const store::Catalog& catalog = reader_.catalog();
    const TimeRange range =
        reader_.to_clock_range(catalog.clock_of(catalog[set].process), capture_range);
    store::Rows row = reader_.database().query(
        "SELECT count(*) FROM stored_frames WHERE set_id = ? AND start_ns >= ? AND start_ns < ?",
        set, range.from_ns, range.to_ns);
    return row.next() ? row.integer(0) : 0;
  }

  store::Reader& reader_;
  TimeRange range_;
  std::map<FrameSetId, std::int64_t> frame_counts_;
  std::map<FrameSetId, FrameWindow> windows_;
};

}  // namespace

double as_real(Number number) {
  return static_cast<double>(wide(number));
}

std::int64_t nearest(double value) {
  constexpr auto kLargest = static_cast<double>(kMaxTime);
  return std::isnan(value) ? 0 : std::llround(std::clamp(value, -kLargest, kLargest));
}

std::vector<CounterRow> counter_rows(store::Reader& reader, TimeRange range,
                                     const std::function<bool(const Plot&)>& is_wanted) {
  const store::Catalog& catalog = reader.catalog();
  CounterReader counters(reader, range);
  std::vector<CounterRow> rows;
  for (std::uint32_t id = 0; id < catalog.plots.size(); ++id) {
    const Plot& plot = catalog.plots[id];
    if (!is_stat(plot.kind) || plot.kind == PlotKind::kCalls || !is_wanted(plot)) continue;
    CounterRow row = counters.read(PlotId{id});
    if (row.frames == 0) continue;
    const CounterRow partner = plot.partner ? counters.read(*plot.partner) : CounterRow{};
    if (plot.kind == PlotKind::kTime) {
      row.calls = partner.mean;
      if (const auto* calls = std::get_if<std::int64_t>(&partner.max)) row.max_calls = *calls;
    } else if (plot.kind == PlotKind::kMemory && partner.frames > 0) {
      row.capacity_bytes = as_real(partner.last);
    }
    rows.push_back(row);
  }

  const GroupOrder order(catalog);
  const auto key = [&](const CounterRow& row) {
    const Plot& plot = catalog[row.plot];
    return std::tuple_cat(std::tuple(order(plot.group)),
                          std::tie(plot.group, plot.path, plot.name, row.plot));
  };
  std::sort(rows.begin(), rows.end(),
            [&](const auto& a, const auto& b) { return key(a) < key(b); });
  return rows;
}

}  // namespace tickline::analysis

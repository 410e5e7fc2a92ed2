#include "analysis/cycles/summary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "analysis/cycles/violation_tally.hpp"
#include "model/error.hpp"

namespace tickline::analysis {
namespace {

constexpr std::size_t kMaxStretches = 40'000;
constexpr std::size_t kMaxPeriods = 8192;
constexpr std::size_t kMaxHeldValues = 1 << 20;
constexpr Nanos kTrialsInCapture = 64;

// The median of a loop's periods: exact unless there are very many different ones.
class Periods {
 public:
  void add(Nanos period_ns) {
    const auto& known = counts_.cells();
    if (known.size() == kMaxPeriods) {
      const auto next = std::ranges::lower_bound(known, period_ns, {}, &SparseCounts::Cell::index);
      period_ns = next == known.end() ? known.back().index : next->index;
    }
    counts_.add(period_ns);
  }

  bool vary() const { return counts_.cells().size() > 1; }

  Nanos median_ns() const {
    std::int64_t rank = (counts_.total() + 1) / 2;
    for (const SparseCounts::Cell& cell : counts_.cells()) {
      if ((rank -= cell.count) <= 0) return cell.index;
    }
    return 0;
  }

 private:
  SparseCounts counts_;
};

CycleEvent event_of(const Cycle& cycle) {
  const Pass& working = cycle.working_pass();
  CycleEvent event{cycle.kind,     cycle.cause,       working.track,  cycle.index,
                   cycle.start_ns, cycle.duration_ns, cycle.period_ns};
  if (working.end_ns) event.work_ns = working.work_ns;
  return event;
}

// All that has to be chosen before a reading, though it depends on the data.
struct Scales {
  ByMeasure<Bins> bins;
  Nanos jiffy_ns = jiffy_for(0);

  bool operator==(const Scales&) const = default;
};

Scales scales_for(const SummaryRequest& request, const LoopSummary& summary) {
  Scales scales{.jiffy_ns = jiffy_for(summary.period_ns)};
  for (const LoopMeasure measure : kLoopMeasures) {
    scales.bins[measure] = request.bins[measure].value_or(
        default_bins(measure, summary.period_ns, summary.values[measure]));
  }
  return scales;
}

Scales scales_of(const LoopSummary& summary) {
  Scales scales{.jiffy_ns = summary.wake_ups.jiffy_ns};
  std::ranges::transform(summary.total.histograms, scales.bins.begin(), &BinHistogram::bins);
  return scales;
}

// The latencies or the warm-ups, kept so that fitting their bins takes no second reading.
class HeldValues {
 public:
  void add(BinHistogram& histogram, double value) {
    if (!runs_.empty() && runs_.back().histogram == &histogram && runs_.back().value == value) {
      ++runs_.back().count;
    } else if (!is_full()) {
      runs_.push_back({&histogram, value, 1});
    }
  }

  // Then some may be missing.
  bool is_full() const { return runs_.size() == kMaxHeldValues; }
  void count_again() const {
    for (const Run& run : runs_) run.histogram->add(run.value, run.count);
  }

 private:
  struct Run {
    BinHistogram* histogram;
    double value;
    std::int64_t count;
  };

  std::deque<Run> runs_;
};

// One reading of a loop.
class Summariser {
 public:
  Summariser(store::Reader& reader, const SummaryRequest& request, const Scales& scales)
      : reader_(reader), request_(request), summary_(request), trend_(request.trend_points) {
    const Nanos from_ns = std::max<Nanos>(request.range.from_ns, 0);
    const Nanos to_ns = std::min(request.range.to_ns, reader.info().duration_ns);
    summary_.total.range = {from_ns, std::max(from_ns, to_ns)};
    for (const LoopMeasure measure : kLoopMeasures)
      summary_.total.histograms[measure] = BinHistogram(scales.bins[measure]);
    summary_.wake_ups.jiffy_ns = scales.jiffy_ns;
    if (!trend_.empty()) trend_step_ns_ += length_ns() / std::ssize(trend_);
  }

  LoopSummary run(const LoopSource& source) && {
    ViolationTally violations;
    ViolationFinder finder(reader_, request_.range,
                           [&](const Violation& violation) { violations.add(violation); });
    const auto add_cycle = [&](const Cycle& cycle) {
      finder.add(cycle);
      if (cycle.has_time())
        summary_.wake_ups.add_interval(cycle.previous.wake_ns, cycle.pass.wake_ns);
      if (is_wanted(cycle)) add(cycle);
    };
    for_each_cycle(reader_, source, {add_cycle, [&](const LoopEvent& event) { add(event); }},
                   request_.range.to_ns);
    finder.flush();

    summary_.violations = violations.groups(reader_);
    summary_.period_ns = source.loop ? periods_.median_ns() : source.period_ns;
    summary_.does_period_vary = periods_.vary();
    for (const LoopMeasure measure : {kLatency, kWarmUp}) fit_bins(measure);
    for (auto& [start_ns, stretch] : stretches_) {
      summary_.total.merge(stretch);
      summary_.stretches.push_back(std::move(stretch));
    }
    std::erase_if(trend_, [](const TrendPoint& point) { return point.min_ns == INT64_MAX; });
    summary_.trend = std::move(trend_);
    return std::move(summary_);
  }

 private:
  Nanos length_ns() const { return summary_.total.range.to_ns - summary_.total.range.from_ns; }

  void fit_bins(LoopMeasure measure) {
    if (held_[measure].is_full()) return;
    const BinHistogram empty(scales_for(request_, summary_).bins[measure]);
    summary_.total.histograms[measure] = empty;
    for (auto& [start_ns, stretch] : stretches_) stretch.histograms[measure] = empty;
    held_[measure].count_again();
  }

  void hold(CycleRecord& record, LoopMeasure measure, Nanos value_ns) {
    summary_.values[measure].add(to_ms(value_ns));
    held_[measure].add(record.histograms[measure], to_ms(value_ns));
  }

  // An unknown time that only reaches into the range may hide cycles of it.
  bool is_wanted(const Cycle& cycle) const {
    return cycle.kind == CycleClass::kUnknown
               ? request_.range.touches(cycle.start_ns, cycle.pass.wake_ns) ||
                     request_.range.contains(cycle.start_ns)
               : request_.range.contains(cycle.start_ns);
  }

  CycleRecord& record_at(Nanos time_ns) {
    if (!request_.every_ns) return summary_.total;
    if (latest_ != nullptr && latest_->range.contains(time_ns)) return *latest_;
    const TimeRange whole = summary_.total.range;
    time_ns = std::max(std::min(time_ns, whole.to_ns - 1), whole.from_ns);
    const Nanos start_ns = time_ns - (time_ns - whole.from_ns) % *request_.every_ns;
    latest_ = &stretches_.try_emplace(start_ns, summary_.total).first->second;
    latest_->range = {start_ns,
                      std::min(saturating_add(start_ns, *request_.every_ns), whole.to_ns)};
    if (stretches_.size() > kMaxStretches) {
      throw RequestError(fmt::format(
          "--every makes more than {} stretches; give a longer time, or --from and --to",
          kMaxStretches));
    }
    return *latest_;
  }

  void add(const Cycle& cycle) {
    CycleRecord& record = record_at(cycle.start_ns);
    record.add(cycle);
    if (cycle.pass.period_ns > 0) periods_.add(cycle.pass.period_ns);
    if (cycle.warm_up_ns) hold(record, kWarmUp, *cycle.warm_up_ns);
    summary_.frame_count = 0;
    for (const LoopEvent& call : cycle.calls) {
      summary_.frame_count += call.frame_count;
      summary_.sample_rate_hz = call.sample_rate_hz;
      summary_.tracks.insert(call.track);
    }
    if (cycle.kind >= CycleClass::kUnderrun || cycle.kind == CycleClass::kUnknown)
      summary_.events.add(event_of(cycle));
    if (!trend_.empty() && cycle.is_classified()) add_to_trend(cycle);
  }

  void add_to_trend(const Cycle& cycle) {
    const Nanos part = (cycle.start_ns - summary_.total.range.from_ns) / trend_step_ns_;
    TrendPoint& point = trend_[std::clamp<Nanos>(part, 0, std::ssize(trend_) - 1)];
    if (cycle.duration_ns >= point.longest.duration_ns) point.longest = event_of(cycle);
    point.min_ns = std::min(point.min_ns, cycle.duration_ns);
    if (const std::optional<double> load = load_of(cycle); load > point.max_load) {
      point.max_load = load;
      point.busiest = cycle.pass;
    }
  }

  void add(const LoopEvent& report) {
    if (!request_.range.contains(report.start_ns)) return;
    CycleRecord& record = record_at(report.start_ns);
    if (report.step == LoopStep::kLatency) {
      record.histograms[kLatency].add(to_ms(report.value_ns));
      hold(record, kLatency, report.value_ns);
    } else {
      ++record.reported_underruns;
      summary_.reported_underruns_ns.add(report.start_ns);
    }
  }

  store::Reader& reader_;
  const SummaryRequest& request_;
  LoopSummary summary_;
  Periods periods_;
  ByMeasure<HeldValues> held_;
  std::map<Nanos, CycleRecord> stretches_;  // By their start.
  CycleRecord* latest_ = nullptr;
  std::vector<TrendPoint> trend_;
  Nanos trend_step_ns_ = 1;
};

}  // namespace

std::int64_t LoopSummary::violation_count() const {
  std::int64_t count = 0;
  for (const ViolationGroup& group : violations) count += group.count;
  return count;
}

LoopSummary summarise_loop(store::Reader& reader, const LoopSource& source,
                           const SummaryRequest& request) {
  // The bins depend on all the data. The loop's start usually foretells them, and saves a reading.
  LoopSummary summary(request);
  summary.period_ns = source.period_ns;
  if (source.loop) {
    Nanos start_ns = 0;
    read_loop(reader, source, [&](const LoopEvent& event) {
      start_ns = event.start_ns;
      return event.step != LoopStep::kCycle;
    });
    const SummaryRequest trial{{.to_ns = start_ns + reader.info().duration_ns / kTrialsInCapture}};
    summary = Summariser(reader, trial, {}).run(source);
  }
  summary = Summariser(reader, request, scales_for(request, summary)).run(source);
  const Scales right = scales_for(request, summary);
  if (right != scales_of(summary)) summary = Summariser(reader, request, right).run(source);
  return summary;
}

}  // namespace tickline::analysis

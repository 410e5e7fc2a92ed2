#include <fmt/core.h>

#include <algorithm>

#include "analysis/common/caveats.hpp"
#include "analysis/common/names.hpp"
#include "analysis/cycles/summary.hpp"
#include "analysis/diff/series.hpp"
#include "reports/cycles/cycle_reports.hpp"
#include "reports/cycles/loop_request.hpp"
#include "reports/json_writer.hpp"

namespace tickline::reports {
namespace {

using analysis::BinHistogram;
using analysis::Bins;
using analysis::to_ms;
using VisitValue = std::function<void(double)>;

constexpr std::int64_t kFittedBins = 20;

// What to count in each capture.
class Subject {
 public:
  explicit Subject(const Arguments& arguments)
      : zone_(arguments.text("zone")),
        plot_(arguments.text("plot")),
        loop_(arguments.text("loop")),
        measure_(arguments.choice<analysis::LoopMeasure>("of", {{"work", analysis::kWork},
                                                                {"latency", analysis::kLatency},
                                                                {"warmup", analysis::kWarmUp}})),
        range_(SelectionRequest(arguments).range()) {
    if (arguments.has("of") && !loop_) throw UsageError("--of goes with --loop");
  }

  int names_given() const { return (zone_ ? 1 : 0) + (plot_ ? 1 : 0) + (loop_ ? 1 : 0); }
  TimeRange range() const { return range_; }

  void for_each_value(store::Reader& reader, const VisitValue& visit) const {
    if (plot_) return visit_plot(reader, visit);
    if (loop_) return visit_loops(reader, visit);
    analysis::read_frames(reader, analysis::zone_named(reader.catalog(), *zone_),
                          [&](const analysis::SeriesFrame& zone) {
                            if (range_.contains(zone.start_ns)) visit(to_ms(zone.duration_ns));
                          });
  }

  // A loop's are those of `cycles`, at the first period that there is.
  Bins bins_for(const CaptureList& captures) const {
    analysis::ValueRange values;
    Nanos period_ns = 0;
    captures([&](store::Reader& reader) {
      if (!loop_) return for_each_value(reader, [&](double value) { values.add(value); });
      for (const analysis::LoopSource& source : analysis::loops_named(reader.catalog(), loop_)) {
        const analysis::LoopSummary summary = summarise_loop(reader, source, {range_});
        if (period_ns == 0) period_ns = summary.period_ns;
        const analysis::ValueRange own = summary.values[measure_];
        if (own.is_empty()) continue;
        values.add(own.min);
        values.add(own.max);
      }
    });
    return loop_ ? default_bins(measure_, period_ns, values) : Bins::fitted_to(values, kFittedBins);
  }

 private:
  void visit_plot(store::Reader& reader, const VisitValue& visit) const {
    bool is_known = false;
    analysis::SeriesReader series(reader, range_);
    for (const auto& [name, plots] : analysis::plots_by_name(reader.catalog())) {
      if (name.name != *plot_ && analysis::full_name(name.path, name.name) != *plot_) continue;
      is_known = true;
      const PlotUnit unit = reader.catalog()[plots.front()].unit;
      const bool is_time = unit == PlotUnit::kNanoseconds || unit == PlotUnit::kTimecode;
      series.for_each_value(plots,
                            [&](Nanos, double value) { visit(is_time ? value / 1e6 : value); });
    }
    if (!is_known) throw RequestError(fmt::format("no plot or counter is named '{}'", *plot_));
  }

  void visit_loops(store::Reader& reader, const VisitValue& visit) const {
    const auto visit_cycle = [&](const analysis::Cycle& cycle) {
      if (!cycle.is_classified() || !range_.contains(cycle.start_ns)) return;
      if (measure_ == analysis::kWork) visit(to_ms(cycle.duration_ns));
      if (measure_ == analysis::kWarmUp && cycle.warm_up_ns) visit(to_ms(*cycle.warm_up_ns));
    };
    const auto visit_report = [&](const LoopEvent& event) {
      const bool is_wanted = measure_ == analysis::kLatency && event.step == LoopStep::kLatency;
      if (is_wanted && range_.contains(event.start_ns)) visit(to_ms(event.value_ns));
    };
    for (const analysis::LoopSource& source : analysis::loops_named(reader.catalog(), loop_))
      analysis::for_each_cycle(reader, source, {visit_cycle, visit_report}, range_.to_ns);
  }

  std::optional<std::string> zone_;
  std::optional<std::string> plot_;
  std::optional<std::string> loop_;
  analysis::LoopMeasure measure_;
  TimeRange range_;
};

void add_warning(std::vector<Warning>& all, const Warning& warning) {
  const auto known = std::ranges::find(all, warning.code, &Warning::code);
  if (known == all.end()) return all.push_back(warning);
  known->count = saturating_add(known->count, warning.count);
}

std::string histogram_json(const BinHistogram& histogram, const std::vector<Warning>& warnings) {
  const Bins& bins = histogram.bins();
  JsonWriter json;
  json.begin_object().field("histogram", histogram.text());
  json.field("count", histogram.counts().total()).field("width", bins.width);
  json.field("bin_count", bins.count).field("low", bins.low);
  json.objects("bins", histogram.counts().cells(), [&](const auto& cell) {
    json.field("index", cell.index).field("count", cell.count);
  });
  return json.warnings(warnings).end_object().take();
}

Query prepare(const Arguments& arguments, const Style& style) {
  return [sum = prepare_histogram(arguments, style, {}, true)](store::Reader& reader) {
    return sum([&](const auto& read) { read(reader); });
  };
}

}  // namespace

std::function<Answer(const CaptureList&)> prepare_histogram(const Arguments& arguments,
                                                            const Style& style,
                                                            std::span<const std::string> strings,
                                                            bool has_captures) {
  const Subject subject(arguments);
  if (subject.names_given() != (has_captures ? 1 : 0)) {
    throw UsageError(has_captures ? "give one of --zone, --plot and --loop"
                                  : "--zone, --plot and --loop need a capture");
  }
  std::optional<BinHistogram> given;
  if (const std::optional<Bins> bins = bins_option(arguments, "bins")) given.emplace(*bins);
  for (const std::string& text : strings) {
    const BinHistogram parsed = BinHistogram::parse(text);
    if (!given) given.emplace(parsed.bins());
    given->merge(parsed);
  }
  return [=](const CaptureList& captures) -> Answer {
    BinHistogram sum = given ? *given : BinHistogram(subject.bins_for(captures));
    std::vector<Warning> warnings;
    std::int64_t not_numbers = 0;
    captures([&](store::Reader& reader) {
      subject.for_each_value(reader, [&](double value) { not_numbers += sum.add(value) ? 0 : 1; });
      for (const Warning& warning : analysis::caveats(reader, {subject.range()}))
        add_warning(warnings, warning);
    });
    if (not_numbers > 0)
      warnings.push_back({"not_a_number", "Values that are NaN have no bin", not_numbers});
    return {style.json ? histogram_json(sum, warnings) : sum.text() + "\n" + sum.bars(0), warnings};
  };
}

Report histogram_report() {
  using Kind = Option::Kind;
  return {"histogram",
          "One histogram of a zone, a plot or a loop, summed over captures and histogram strings",
          "  tickline histogram game.tickline --zone physics --bins 0.5,20,0\n"
          "  tickline histogram monday.tickline tuesday.tickline --loop mixer --of latency\n"
          "  tickline histogram '1,0.25,20,2,{8|4,9|1}' '1,0.25,20,2,{8|70}'",
          {{Kind::kValue, "zone", "NAME", "The durations of this zone's outermost instances"},
           {Kind::kValue, "plot", "NAME", "The values of this plot or counter"},
           {Kind::kValue, "loop", "NAME", "A histogram of the loops of this name"},
           {Kind::kValue, "of", "WHAT", "Which: work (the default), latency or warmup"},
           {Kind::kValue, "bins", "W,N,LOW",
            "N bins of width W, the first centred on LOW; times are in ms"},
           kFromOption,
           kToOption},
          prepare,
          false};
}

}  // namespace tickline::reports

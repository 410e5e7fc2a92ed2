#include "analysis/diff/series.hpp"

#include "store/read/events.hpp"

namespace tickline::analysis {

std::map<SeriesName, std::vector<FrameSetId>> frame_sets_by_name(const store::Catalog& catalog) {
  std::map<SeriesName, std::vector<FrameSetId>> sets;
  for (std::uint32_t id = 0; id < catalog.frame_sets.size(); ++id) {
    const FrameSet& set = catalog.frame_sets[id];
    sets[{set.name, set.path}].push_back(FrameSetId{id});
  }
  return sets;
}

std::map<SeriesName, std::vector<PlotId>> plots_by_name(const store::Catalog& catalog) {
  std::map<SeriesName, std::vector<PlotId>> plots;
  for (std::uint32_t id = 0; id < catalog.plots.size(); ++id) {
    const Plot& plot = catalog.plots[id];
    plots[{plot.name, plot.path, plot.group}].push_back(PlotId{id});
  }
  return plots;
}

SeriesName name_of(const Site& site) {
  return {site.name, site.path, site.group};
}

double to_double(const Number& number) {
  return std::visit([](auto value) { return static_cast<double>(value); }, number);
}

void SeriesReader::for_each_frame_duration(const std::vector<FrameSetId>& sets,
                                           const VisitValue& visit) {
  for (const FrameSetId set : sets) {
    store::for_each_frame(reader_, set, range_, [&](const Frame& frame) {
      visit(frame.start_ns, static_cast<double>(frame.duration_ns));
    });
  }
}

void SeriesReader::for_each_value(const std::vector<PlotId>& plots, const VisitValue& visit) {
  for (const PlotId id : plots) {
    const Plot& plot = reader_.catalog()[id];
    if (is_stat(plot.kind) && plot.frame_set) {
      for_each_value_by_frame(id, frame_starts_ns(*plot.frame_set), visit);
    } else {
      store::for_each_sample(reader_, id, range_, [&](Nanos time_ns, Number value) {
        visit(time_ns, to_double(value));
      });
    }
  }
}

const std::vector<Nanos>& SeriesReader::frame_starts_ns(FrameSetId set) {
  const auto [entry, is_new] = starts_ns_.try_emplace(set);
  std::vector<Nanos>& starts_ns = entry->second;
  if (is_new) {
    store::for_each_frame(reader_, set, range_,
                          [&](const Frame& frame) { starts_ns.push_back(frame.start_ns); });
  }
  return starts_ns;
}

void SeriesReader::for_each_value_by_frame(PlotId plot, const std::vector<Nanos>& starts_ns,
                                           const VisitValue& visit) {
  const bool keeps = is_kept(reader_.catalog()[plot].kind);
  auto next = starts_ns.begin();
  double untouched = 0;
  const TimeRange range{keeps ? INT64_MIN : range_.from_ns, range_.to_ns};
  store::for_each_sample(reader_, plot, range, [&](Nanos time_ns, Number value) {
    while (next != starts_ns.end() && *next < time_ns) visit(*next++, untouched);
    if (next != starts_ns.end() && *next == time_ns) visit(*next++, to_double(value));
    if (keeps) untouched = to_double(value);
  });
  while (next != starts_ns.end()) visit(*next++, untouched);
}

}  // namespace tickline::analysis

#pragma once

// The values that diffs and budgets are about. Like sites, the frame sets and the plots of all
// processes merge by name.

#include <compare>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "store/read/zones.hpp"

namespace tickline::analysis {

struct SeriesName {
  std::string name;
  std::string path;
  std::string group;

  auto operator<=>(const SeriesName&) const = default;
};

std::map<SeriesName, std::vector<FrameSetId>> frame_sets_by_name(const store::Catalog& catalog);
std::map<SeriesName, std::vector<PlotId>> plots_by_name(const store::Catalog& catalog);

SeriesName name_of(const Site& site);

using VisitValue = std::function<void(Nanos time_ns, double value)>;

// Reads frames and counters. It keeps the starts of the frames that it has needed.
class SeriesReader {
 public:
  SeriesReader(store::Reader& reader, TimeRange range) : reader_(reader), range_(range) {}

  void for_each_frame_duration(const std::vector<FrameSetId>& sets, const VisitValue& visit);
  // A stat's value for each frame, as `stats` counts it; each sample of any other plot.
  void for_each_value(const std::vector<PlotId>& plots, const VisitValue& visit);

 private:
  const std::vector<Nanos>& frame_starts_ns(FrameSetId set);
  void for_each_value_by_frame(PlotId plot, const std::vector<Nanos>& starts_ns,
                               const VisitValue& visit);

  store::Reader& reader_;
  TimeRange range_;
  std::map<FrameSetId, std::vector<Nanos>> starts_ns_;
};

double to_double(const Number& number);

}  // namespace tickline::analysis

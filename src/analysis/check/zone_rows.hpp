#pragma once

#include <functional>
#include <vector>

#include "analysis/check/exact_ranks.hpp"
#include "analysis/diff/series.hpp"
#include "analysis/table/frame_window.hpp"

namespace tickline::analysis {

// The selected zones of some names, with a row for each name.
class ZoneRows {
 public:
  ZoneRows(store::Reader& reader, store::Selection selection, const std::vector<SeriesName>& names);

  // Of the finished zones, from summaries.
  std::vector<store::ZoneStats> stats() const;
  // The durations of the finished zones, from every block.
  void scan(const VisitRowValue& visit) const;
  // How long the longest zone that never ended was seen to run; 0 if there is none.
  std::vector<Nanos> longest_unfinished_ns() const;
  // Visits each row with its totals in each frame of the window, as `stats` counts them.
  void by_frame(
      const FrameWindow& window,
      const std::function<void(std::size_t row, std::span<const store::Totals>)>& visit) const;

 private:
  static constexpr std::size_t kNoRow = SIZE_MAX;

  store::Reader& reader_;
  store::Selection selection_;
  std::size_t row_count_;
  std::vector<std::size_t> rows_;  // By site.
};

}  // namespace tickline::analysis

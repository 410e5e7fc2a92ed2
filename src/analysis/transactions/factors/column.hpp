#pragma once

#include <optional>
#include <span>
#include <vector>

#include "analysis/transactions/factors/sample.hpp"

namespace tickline::analysis {

// Where the sample has a cell.
struct CellPlace {
  std::uint32_t row = 0;
  std::uint32_t cell = 0;
};

// The values of one key in a sample, on the steps of one label or on all. A level is a distinct
// value. Its cost follows its cells, not the sample.
struct Column {
  // With more levels than this, values are not a plain choice among a few.
  static constexpr std::size_t kFewLevels = 12;

  struct Entry {
    std::uint32_t row = 0;
    std::uint32_t level = 0;
  };
  struct Level {
    CellPlace example;
    std::optional<double> number;
    std::uint32_t count = 0;  // Of rows.
    std::uint32_t last_row = 0;
  };
  // A row that has the key. Of several numbers, the largest stands for it.
  struct Holder {
    std::uint32_t row = 0;
    std::uint32_t level = 0;
    Nanos step_ns = 0;  // The duration of the step that carries it.
  };

  // The places must be in order of row.
  Column(std::span<const SampledTransaction> rows, std::span<const CellPlace> cells);

  bool has_many_levels() const { return levels.size() > kFewLevels; }
  bool has_one_value_a_row() const { return entries.size() == holders.size(); }
  double number_of(const Holder& holder) const { return levels[holder.level].number.value_or(0); }
  const SampledTransaction::Cell& cell_at(CellPlace place) const {
    return sample[place.row].cells[place.cell];
  }
  LabelId label_at(CellPlace place) const {
    return sample[place.row].steps[cell_at(place).step].label;
  }
  std::string text_of(std::uint32_t level) const;

  std::span<const SampledTransaction> sample;
  std::span<const CellPlace> places;
  std::vector<Level> levels;
  std::vector<Entry> entries;  // Each level of a row once.
  std::vector<Holder> holders;
  bool is_numeric = true;
};

}  // namespace tickline::analysis

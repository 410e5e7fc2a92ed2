#include "analysis/transactions/factors/column.hpp"

#include "analysis/transactions/condition.hpp"

namespace tickline::analysis {

Column::Column(std::span<const SampledTransaction> rows, std::span<const CellPlace> cells)
    : sample(rows), places(cells) {
  IdTable ids;
  for (const CellPlace place : places) {
    const SampledTransaction& row = sample[place.row];
    const SampledTransaction::Cell& cell = cell_at(place);
    const auto [id, is_new] = ids.add(mix_bits(raw(cell.type), cell.bits));
    if (is_new) {
      levels.push_back({place, value_number(cell.type, cell.bits, row.text(cell))});
      is_numeric = is_numeric && levels.back().number;
    }
    Level& level = levels[id];
    if (!is_new && level.last_row == place.row) continue;
    level.last_row = place.row;
    ++level.count;
    entries.push_back({place.row, id});
    const Holder holder{place.row, id, row.steps[cell.step].duration_ns};
    if (holders.empty() || holders.back().row != place.row) {
      holders.push_back(holder);
    } else if (number_of(holder) > number_of(holders.back())) {
      holders.back() = holder;
    }
  }
}

std::string Column::text_of(std::uint32_t level) const {
  const CellPlace place = levels[level].example;
  const SampledTransaction::Cell& cell = cell_at(place);
  return value_text(cell.type, cell.bits, sample[place.row].text(cell)) + (cell.is_cut ? "…" : "");
}

}  // namespace tickline::analysis

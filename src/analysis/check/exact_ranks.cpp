#include "analysis/check/exact_ranks.hpp"

#include <algorithm>
#include <map>

#include "store/damage.hpp"

namespace tickline::analysis {
namespace {

constexpr double kCellsPerScan = 4096;

// Splits the interval of one value into cells, and keeps the cell that holds its rank.
class Narrowing {
 public:
  explicit Narrowing(RankedValue& value) : value_(&value) {}

  void add(double value) {
    if (!(value >= value_->low && value <= value_->high)) return;
    const double position = (value - value_->low) / (value_->high - value_->low);
    cells_[static_cast<int>(position * kCellsPerScan)].add({value, value, 1});
  }

  void finish() {
    store::expect_intact(!cells_.empty(), "a summary disagrees with the events");
    std::vector<ValueCell> ascending;
    ascending.reserve(cells_.size());
    for (const auto& [index, cell] : cells_) ascending.push_back(cell);
    *value_ = value_of_rank(ascending, value_->rank_within);
  }

 private:
  RankedValue* value_;
  std::map<int, ValueCell> cells_;
};

}  // namespace

void make_exact(const std::vector<WantedRank>& wanted, const RowScan& scan) {
  while (true) {
    std::vector<std::vector<Narrowing>> by_row;
    for (const WantedRank& rank : wanted) {
      if (rank.value->is_exact()) continue;
      by_row.resize(std::max(by_row.size(), rank.row + 1));
      by_row[rank.row].emplace_back(*rank.value);
    }
    if (by_row.empty()) return;
    scan([&](std::size_t row, double value) {
      if (row >= by_row.size()) return;
      for (Narrowing& narrowing : by_row[row]) narrowing.add(value);
    });
    for (std::vector<Narrowing>& row : by_row) {
      for (Narrowing& narrowing : row) narrowing.finish();
    }
  }
}

}  // namespace tickline::analysis

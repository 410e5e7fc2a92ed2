#pragma once

// The histogram of Android's audio server: equal bins, a string form and text bars.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/time.hpp"

namespace tickline::analysis {

// Histograms of times count milliseconds.
inline double to_ms(Nanos time_ns) {
  return static_cast<double>(time_ns) / 1e6;
}

// The least and the greatest of some finite values.
struct ValueRange {
  double min = 1;
  double max = 0;

  bool is_empty() const { return min > max; }
  void add(double value);
};

// Bin i is centred on low + i * width. Bin -1 takes what is below them all, and bin `count` what is
// above. The functions here round the reals to the six digits that a string keeps.
struct Bins {
  static constexpr std::int64_t kMaxCount = 100'000;

  double width = 1;
  std::int64_t count = 1;
  double low = 0;

  // "0.25,20,2": width, count and low.
  static std::optional<Bins> parse(std::string_view text);
  // So many, of a round width, that hold the range.
  static Bins fitted_to(ValueRange range, std::int64_t count);

  Bins scaled(double factor) const;
  // Not of a NaN.
  std::int64_t index_of(double value) const;
  bool hold(ValueRange range) const;
  std::string text() const;

  bool operator==(const Bins&) const = default;
};

// Counts by index.
class SparseCounts {
 public:
  struct Cell {
    std::int64_t index;
    std::int64_t count;
  };

  void add(std::int64_t index, std::int64_t count = 1) {
    // Most values fall among neighbouring cells, where a search would mispredict its branches.
    const auto guess = static_cast<std::size_t>(index) - position_to_index_;
    if (guess >= cells_.size() || cells_[guess].index != index) return add_by_search(index, count);
    cells_[guess].count = saturating_add(cells_[guess].count, count);
  }
  // Ascending. None has a count of 0.
  const std::vector<Cell>& cells() const { return cells_; }
  std::int64_t total() const;

 private:
  void add_by_search(std::int64_t index, std::int64_t count);

  std::vector<Cell> cells_;
  std::size_t position_to_index_ = 0;  // As of the latest search.
};

class BinHistogram {
 public:
  explicit BinHistogram(const Bins& bins = {}) : bins_(bins) {}
  // The reverse of text(). Throws a RequestError that says what is wrong.
  static BinHistogram parse(std::string_view text);

  // Returns false for a NaN, which has no bin.
  bool add(double value, std::int64_t count = 1);
  // Throws a RequestError if the bins differ.
  void merge(const BinHistogram& other);

  const Bins& bins() const { return bins_; }
  const SparseCounts& counts() const { return counts_; }
  // "1,0.25,20,2,{8|4,9|1}". The 1 is a version.
  std::string text() const;
  // A row for each bin, whose bar grows with the logarithm of its count; then a blank line.
  std::string bars(std::size_t indent) const;

 private:
  std::string label(std::int64_t index) const;

  Bins bins_;
  SparseCounts counts_;
};

}  // namespace tickline::analysis

#pragma once

// What a timeline draws. A bucket is an aligned stretch of 2^shift ns. Items shorter than a bucket
// merge with those of their row that start in the same one; longer items stand alone. Merging is
// associative and buckets nest, so marks made from finer marks equal those made from the items.

#include <algorithm>
#include <cstdint>
#include <tuple>
#include <vector>

#include "model/ids.hpp"
#include "model/time.hpp"

namespace tickline::store {

inline constexpr int kMaxShift = 60;
// Deeper rows are not summarised.
inline constexpr std::uint32_t kMaxRows = 1024;

namespace mark_flag {
enum : std::uint8_t { kUnfinished = 1, kSeverityShift = 1, kSeverityMask = 6, kMarker = 8 };
}

// Items of any kind but a plot's samples. The last five members describe the peak: the most severe
// item, then the longest, then the first.
struct Mark {
  Nanos start_ns = 0;
  Nanos end_ns = 0;
  Nanos busy_ns = 0;
  std::int64_t items = 0;
  std::uint32_t row = 0;
  TextId label{};
  Nanos peak_start_ns = 0;
  Nanos peak_duration_ns = 0;
  std::int64_t key = 0;  // A site, a frame's index, a message's id, a lock, a core or a stack.
  std::uint8_t flags = 0;

  static Mark single(std::uint32_t row, Nanos start_ns, Nanos duration_ns, std::int64_t key,
                     TextId label, std::uint8_t flags) {
    return {
        start_ns, start_ns + duration_ns, duration_ns, 1, row, label, start_ns, duration_ns, key,
        flags};
  }
  bool stands_alone(int shift) const { return items == 1 && (peak_duration_ns >> shift) != 0; }
  void merge(const Mark& other);
};

// Samples of a plot, from the first one's time to the last one's.
struct PlotMark {
  static constexpr std::uint32_t row = 0;

  Nanos start_ns = 0;
  Nanos end_ns = 0;
  std::int64_t items = 0;
  double min = 0;
  double max = 0;
  double first = 0;
  double last = 0;

  static PlotMark single(Nanos time_ns, double value) {
    return {time_ns, time_ns, 1, value, value, value, value};
  }
  static bool stands_alone(int) { return false; }
  void merge(const PlotMark& other);
};

// Gathers marks of this shift or a finer one. They may come in any order, fastest in that of time.
template <typename AnyMark>
class Merger {
 public:
  explicit Merger(int shift) : shift_(shift) {}

  void add(const AnyMark& mark) {
    if (mark.row >= rows_.size()) rows_.resize(mark.row + 1);
    append(rows_[mark.row], mark);
  }

  // By row, then by start.
  std::vector<AnyMark> take() {
    const auto order = [this](const AnyMark& mark) {
      return std::tuple(mark.start_ns >> shift_, mark.stands_alone(shift_), mark.start_ns);
    };
    const auto earlier = [&](const AnyMark& a, const AnyMark& b) { return order(a) < order(b); };
    std::vector<AnyMark> all;
    for (std::vector<AnyMark>& row : rows_) {
      if (!std::is_sorted(row.begin(), row.end(), earlier)) {
        std::stable_sort(row.begin(), row.end(), earlier);
      }
      for (const AnyMark& mark : row) append(all, mark);
    }
    rows_.clear();
    return all;
  }

 private:
  void append(std::vector<AnyMark>& marks, const AnyMark& mark) const {
    if (!marks.empty() && marks.back().row == mark.row &&
        marks.back().start_ns >> shift_ == mark.start_ns >> shift_ && !mark.stands_alone(shift_) &&
        !marks.back().stands_alone(shift_)) {
      marks.back().merge(mark);
    } else {
      marks.push_back(mark);
    }
  }

  int shift_;
  std::vector<std::vector<AnyMark>> rows_;
};

}  // namespace tickline::store

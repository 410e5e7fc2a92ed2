#pragma once

#include <functional>
#include <vector>

#include "analysis/diff/distribution.hpp"

namespace tickline::analysis {

using VisitRowValue = std::function<void(std::size_t row, double value)>;
// Visits the values of several rows, the same ones each time.
using RowScan = std::function<void(const VisitRowValue& visit)>;

struct WantedRank {
  std::size_t row = 0;
  RankedValue* value = nullptr;
};

// Narrows each of the values to one number, in bounded memory. They share their scans: none if all
// are exact already, and two for durations of up to half a second.
void make_exact(const std::vector<WantedRank>& wanted, const RowScan& scan);

}  // namespace tickline::analysis

#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "analysis/diff/series.hpp"
#include "model/definitions.hpp"

namespace tickline::reports {

// The nearest integer that there is.
std::int64_t rounded(double value);

// "16.7 ms", "64.0 MiB", "1,200", "0.25".
std::string quantity_text(double value, PlotUnit unit);
// "+12.5%", or "from 0".
std::string change_text(std::optional<double> share);
// `(path)name`, and ` [group]` if it has one.
std::string series_title(const analysis::SeriesName& name);

}  // namespace tickline::reports

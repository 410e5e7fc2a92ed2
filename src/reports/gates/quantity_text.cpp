#include "reports/gates/quantity_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/common/names.hpp"
#include "reports/text/units.hpp"

namespace tickline::reports {

std::int64_t rounded(double value) {
  return std::llround(std::clamp(value, -9.2e18, 9.2e18));
}

std::string quantity_text(double value, PlotUnit unit) {
  if (unit == PlotUnit::kNanoseconds || unit == PlotUnit::kTimecode) {
    return format_duration(rounded(value));
  }
  if (unit == PlotUnit::kBytes) return format_size(rounded(value));
  const double size = std::abs(value);
  const bool is_whole = size < 1e18 && (size >= 1000 || value == std::round(value));
  return (is_whole ? format_count(rounded(value)) : fmt::format("{:.4g}", value)) +
         (unit == PlotUnit::kPercent ? "%" : "");
}

std::string change_text(std::optional<double> share) {
  if (!share) return "from 0";
  return fmt::format("{:+.{}f}%", *share * 100, std::abs(*share) < 1 ? 1 : 0);
}

std::string series_title(const analysis::SeriesName& name) {
  const std::string title = analysis::full_name(name.path, name.name);
  return name.group.empty() ? title : fmt::format("{} [{}]", title, name.group);
}

}  // namespace tickline::reports

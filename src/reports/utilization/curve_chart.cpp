#include <fmt/core.h>

#include <cmath>

#include "reports/utilization/mmu_answer.hpp"

namespace tickline::reports {
namespace {

using analysis::CurvePoint;

constexpr std::size_t kRows = 21;  // One for each 5%.
constexpr std::size_t kRowsPerLabel = 5;
constexpr std::size_t kMargin = 6;
constexpr std::size_t kWidestPlot = 72;
constexpr std::size_t kNarrowestPlot = 20;

// "20ms" for 2 and 7.
std::string tick_label(int digit, int power) {
  const int unit = std::min(power / 3, 3);
  return fmt::format("{}{}{}", digit, std::string(power - 3 * unit, '0'),
                     std::array{"ns", "us", "ms", "s"}.at(unit));
}

class Canvas {
 public:
  Canvas(const std::vector<CurvePoint>& curve, std::size_t columns)
      : curve_(curve), columns_(columns), rows_(kRows, std::string(columns, ' ')) {}

  // Later lines are drawn over earlier ones.
  void draw(char mark, const std::string& title,
            const std::function<double(const CurvePoint&)>& value_of) {
    legend_.insert(0, fmt::format("   {} {}", mark, title));
    std::size_t next = 1;
    for (std::size_t column = 0; column < columns_; ++column) {
      const auto here = static_cast<double>(column);
      while (next + 1 < curve_.size() && column_of(next) < here) ++next;
      const double part = (here - column_of(next - 1)) / (column_of(next) - column_of(next - 1));
      const double value = std::lerp(value_of(curve_[next - 1]), value_of(curve_[next]), part);
      rows_[std::lround((1 - std::clamp(value, 0.0, 1.0)) * (kRows - 1))][column] = mark;
    }
  }

  std::string text() const {
    std::string all;
    const auto add_line = [&](const std::string& line) {
      all += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
    };
    for (std::size_t row = 0; row < kRows; ++row) {
      const std::string label = fmt::format("{}%", 100 - row * 100 / (kRows - 1));
      add_line(fmt::format("{:>4} |{}", row % kRowsPerLabel == 0 ? label : "", rows_[row]));
    }
    std::string axis(columns_, '-');
    std::string labels;
    const bool is_wide = power_of(curve_.size() - 1) - power_of(0) > 2.5;
    for (int tick = 0; tick <= 3 * 18; tick += is_wide ? 3 : 1) {
      const int power = tick / 3;
      const int digit = std::array{1, 2, 5}.at(tick % 3);
      const long column = std::lround(column_at(power + std::log10(digit)));
      if (column < 0 || column >= static_cast<long>(columns_)) continue;
      axis[column] = '+';
      const std::string label = tick_label(digit, power);
      const std::size_t start =
          std::min(kMargin + column - label.size() / 2, kMargin + columns_ - label.size());
      if (start > labels.size()) labels += std::string(start - labels.size(), ' ') + label;
    }
    add_line(std::string(kMargin, ' ') + axis);
    add_line(labels);
    add_line("   " + legend_);
    return all;
  }

 private:
  double power_of(std::size_t index) const {
    return std::log10(static_cast<double>(curve_[index].window_ns));
  }
  double column_at(double power) const {
    return (power - power_of(0)) / (power_of(curve_.size() - 1) - power_of(0)) *
           static_cast<double>(columns_ - 1);
  }
  double column_of(std::size_t index) const { return column_at(power_of(index)); }

  const std::vector<CurvePoint>& curve_;
  std::size_t columns_;
  std::vector<std::string> rows_;
  std::string legend_;
};

}  // namespace

std::string curve_chart(const std::vector<CurvePoint>& curve, std::size_t width) {
  const std::size_t room = width == 0 ? kWidestPlot : width - std::min(width, kMargin + 1);
  Canvas canvas(curve, std::clamp(room, kNarrowestPlot, kWidestPlot));
  for (std::size_t index = curve.front().quantiles.size(); index-- > 0;) {
    canvas.draw("o+."[index], kPercentiles.at(index).title,
                [&](const CurvePoint& point) { return point.quantiles[index].value; });
  }
  if (curve.front().bounded) {
    canvas.draw('_', "bounded", [](const CurvePoint& point) { return point.bounded.value_or(0); });
  }
  if (std::ranges::any_of(curve,
                          [](const auto& point) { return point.mmu.low < point.mmu.high; })) {
    canvas.draw(':', "at least", [](const CurvePoint& point) { return point.mmu.low; });
  }
  canvas.draw('*', "minimum", [](const CurvePoint& point) { return point.mmu.value; });
  return canvas.text();
}

}  // namespace tickline::reports

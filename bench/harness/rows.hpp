#pragma once

#include <optional>
#include <string>
#include <vector>

namespace tickline::bench {

struct Target {
  enum class Kind { kAtMost, kAtLeast, kExactly };

  Kind kind;
  double bound;

  bool is_met_by(double figure) const;
};

inline Target at_most(double bound) {
  return {Target::Kind::kAtMost, bound};
}
inline Target at_least(double bound) {
  return {Target::Kind::kAtLeast, bound};
}
inline constexpr Target kNone{Target::Kind::kExactly, 0};

// A line of the table. Without a target it is there to help in reading the others.
struct Row {
  std::string measure;
  double figure = 0;
  std::string unit;
  std::optional<Target> target;
  std::optional<double> tracy_figure;

  bool is_missed() const { return target && !target->is_met_by(figure); }
};
using Rows = std::vector<Row>;

// Copies Tracy's figures to the rows of the same measures.
void add_tracy_figures(Rows& rows, const Rows& tracy_rows);
std::string render(const Rows& rows);

// "100 M".
std::string format_millions(double count);

}  // namespace tickline::bench

#include "reports/report.hpp"

#include <array>

namespace tickline::reports {

std::span<const Report> all_reports() {
  static const std::array reports{info_report(), stats_report(), tree_report()};
  return reports;
}

}  // namespace tickline::reports

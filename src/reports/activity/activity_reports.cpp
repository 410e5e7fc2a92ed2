#include "reports/report.hpp"

namespace tickline::reports {

std::vector<Report> activity_reports() {
  return {};
}

}  // namespace tickline::reports

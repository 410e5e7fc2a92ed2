#include "reports/report.hpp"

namespace tickline::reports {

std::vector<Report> table_reports() {
  return {};
}

}  // namespace tickline::reports

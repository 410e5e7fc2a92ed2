#include "reports/report.hpp"

namespace tickline::reports {

std::vector<Report> gate_reports() {
  return {};
}

}  // namespace tickline::reports

#include "reports/gates/gate_reports.hpp"

namespace tickline::reports {

std::vector<Report> gate_reports() {
  return {diff_report(), check_report()};
}

}  // namespace tickline::reports

#include "reports/report.hpp"

namespace tickline::reports {

std::vector<Report> frame_reports() {
  return {};
}

}  // namespace tickline::reports

#include "reports/table/top_report.hpp"

namespace tickline::reports {

std::vector<Report> table_reports() {
  return {top_report(), groups_report()};
}

}  // namespace tickline::reports

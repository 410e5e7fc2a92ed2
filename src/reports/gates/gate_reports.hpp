#pragma once

#include "reports/report.hpp"

namespace tickline::reports {

Report check_report();
Report diff_report();

}  // namespace tickline::reports

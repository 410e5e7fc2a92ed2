#pragma once

#include "reports/report.hpp"

namespace tickline::reports {

Report diff_report();

}  // namespace tickline::reports

#pragma once

#include "reports/report.hpp"

namespace tickline::reports {

Report mmu_report();

}  // namespace tickline::reports

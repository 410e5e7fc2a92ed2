#pragma once

#include "reports/report.hpp"

namespace tickline::reports {

// Whether `why` takes these options file by file, if the files are a flight recorder's. Such files
// overlap, so joining them would count events twice.
bool can_ask_across(const Arguments& arguments);

// `why` over the saved files that "file" names. It reads them through Style::read_baseline.
Answer why_across(const Arguments& arguments, const Style& style);

}  // namespace tickline::reports

#pragma once

// The reports on periodic loops. docs/cycles.md describes them.

#include <span>

#include "reports/report.hpp"

namespace tickline::reports {

std::vector<Report> cycle_reports();

Report cycles_report();
// Of one capture. The command takes several.
Report histogram_report();

// Lends each capture in turn to `read`. It may be called more than once.
using CaptureList = std::function<void(const std::function<void(store::Reader&)>& read)>;
// Checks the arguments of histogram_report(), and gives what sums captures and histogram strings.
std::function<Answer(const CaptureList& captures)> prepare_histogram(
    const Arguments& arguments, const Style& style, std::span<const std::string> strings,
    bool has_captures);

}  // namespace tickline::reports

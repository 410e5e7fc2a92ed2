#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/utilization/curve.hpp"
#include "analysis/utilization/pauses.hpp"
#include "reports/common_options.hpp"
#include "reports/report.hpp"

namespace tickline::reports {

// "stw,assist", or "none". None if a word is unknown.
std::optional<std::array<bool, analysis::kPauseKinds>> parse_pause_kinds(std::string_view list);
inline constexpr std::string_view kPauseKindsText =
    "a list of stw, background, assist and sweep, or none";

struct Percentile {
  const char* key;
  const char* title;
  double share;  // Of the windows that are worse.
};
inline constexpr std::array kPercentiles{Percentile{"p99_9", "p99.9", 0.001},
                                         Percentile{"p99", "p99", 0.01},
                                         Percentile{"p95", "p95", 0.05}};

std::vector<Option> mmu_options();

// The options of `mmu`, checked.
struct MmuRequest {
  MmuRequest(const Arguments& arguments, const Style& style);

  analysis::UtilizationChoice resolve(const store::Catalog& catalog) const;

  SelectionRequest selection;
  analysis::UtilizationChoice choice;  // Without its selection.
  std::vector<Nanos> windows_ns;       // Empty: its own choice.
  analysis::CurveRequest curve;
  std::optional<Nanos> worst_window_ns;
  std::size_t worst_limit = 0;

  // Over HTTP. Requests with the same first key share their series; with both, their answer.
  std::string series_key;
  std::string answer_key;
};

}  // namespace tickline::reports

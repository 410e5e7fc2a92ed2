#pragma once

#include <string>
#include <vector>

#include "analysis/utilization/distribution.hpp"
#include "analysis/utilization/utilization.hpp"
#include "reports/utilization/mmu_request.hpp"

namespace tickline::reports {

// The windows of the size that --worst names.
struct SizeDetails {
  struct Worst {
    analysis::Window window;
    analysis::WindowCauses causes;
  };

  analysis::CurvePoint point;  // With all of kPercentiles, and then the median.
  std::vector<Worst> worst;
  std::vector<analysis::UtilizationBucket> histogram;
};

struct MmuAnswer {
  const store::Catalog& catalog;
  const MmuRequest& request;
  const analysis::Utilization& utilization;
  std::vector<analysis::CurvePoint> curve;
  std::vector<analysis::CurvePoint> table;  // For text: the points to list.
  std::optional<SizeDetails> details;

  // What all series together cover.
  store::Life span() const;
  // The most that each process had at once; in the view per processor, all that there ever were.
  std::int64_t processors() const;
  // The window's processor, or else its process.
  std::string place_of(const analysis::Window& window) const;
};

std::string mmu_json(const MmuAnswer& answer);
std::string mmu_text(const MmuAnswer& answer, std::size_t width);
// The curve in characters. Its sizes ascend, and there are at least two.
std::string curve_chart(const std::vector<analysis::CurvePoint>& curve, std::size_t width);

}  // namespace tickline::reports

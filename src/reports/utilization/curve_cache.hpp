#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "analysis/utilization/utilization.hpp"
#include "reports/recent_work.hpp"

namespace tickline::reports {

// Keeps the series of the latest choices of sources, each with the answers that were made from it.
// Any thread may use it.
class CurveCache {
 public:
  using Load = std::function<std::unique_ptr<const analysis::Utilization>()>;
  using Write = std::function<std::string(const analysis::Utilization&)>;

  // The latest choice stays even if it alone is over the budget.
  explicit CurveCache(std::size_t budget_bytes) : recent_(budget_bytes) {}

  std::string answer(const std::string& series_key, const std::string& answer_key, const Load& load,
                     const Write& write);

 private:
  struct Curves {
    std::unique_ptr<const analysis::Utilization> utilization;  // Set once.
    std::map<std::string, std::string> answers;
  };

  RecentWork<Curves> recent_;
};

}  // namespace tickline::reports

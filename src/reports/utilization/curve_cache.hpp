#pragma once

#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "analysis/utilization/utilization.hpp"

namespace tickline::reports {

// Keeps the series of the latest choices of sources, each with the answers that were made from it.
// Any thread may use it.
class CurveCache {
 public:
  using Load = std::function<std::unique_ptr<const analysis::Utilization>()>;
  using Write = std::function<std::string(const analysis::Utilization&)>;

  // The latest choice stays even if it alone is over the budget.
  explicit CurveCache(std::size_t budget_bytes) : budget_bytes_(budget_bytes) {}

  std::string answer(const std::string& series_key, const std::string& answer_key, const Load& load,
                     const Write& write);

 private:
  struct Entry {
    std::string key;
    std::size_t size_bytes = 0;  // Under the cache's lock, as is the key.
    std::mutex mutex;
    std::unique_ptr<const analysis::Utilization> utilization;  // Set once.
    std::map<std::string, std::string> answers;
  };

  std::shared_ptr<Entry> entry_for(const std::string& key);
  void resize(Entry& entry, std::size_t size_bytes);

  std::size_t budget_bytes_;
  std::mutex mutex_;
  std::list<std::shared_ptr<Entry>> entries_;  // The latest first.
};

}  // namespace tickline::reports

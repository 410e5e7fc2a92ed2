#include "reports/utilization/curve_cache.hpp"

namespace tickline::reports {
namespace {

constexpr std::size_t kMaxAnswersEach = 256;

}  // namespace

std::string CurveCache::answer(const std::string& series_key, const std::string& answer_key,
                               const Load& load, const Write& write) {
  const auto entry = recent_.entry_for(series_key);
  Curves& curves = entry->work;
  std::unique_lock lock(entry->mutex);
  if (const auto known = curves.answers.find(answer_key); known != curves.answers.end()) {
    return known->second;
  }
  if (!curves.utilization) {
    curves.utilization = load();
    recent_.resize(*entry, curves.utilization->size_bytes());
  }
  lock.unlock();
  std::string body = write(*curves.utilization);
  lock.lock();
  if (curves.answers.size() >= kMaxAnswersEach) curves.answers.clear();
  curves.answers.emplace(answer_key, body);
  std::size_t size_bytes = curves.utilization->size_bytes();
  for (const auto& [key, text] : curves.answers) size_bytes += key.size() + text.size();
  recent_.resize(*entry, size_bytes);
  return body;
}

}  // namespace tickline::reports

#include "reports/utilization/curve_cache.hpp"

#include <algorithm>

namespace tickline::reports {
namespace {

constexpr std::size_t kMaxEntries = 32;
constexpr std::size_t kMaxAnswersEach = 256;

}  // namespace

std::string CurveCache::answer(const std::string& series_key, const std::string& answer_key,
                               const Load& load, const Write& write) {
  const std::shared_ptr<Entry> entry = entry_for(series_key);
  // Held while loading, so that a second request waits for the series instead of loading it too.
  std::unique_lock lock(entry->mutex);
  if (const auto known = entry->answers.find(answer_key); known != entry->answers.end()) {
    return known->second;
  }
  if (!entry->utilization) {
    entry->utilization = load();
    resize(*entry, entry->utilization->size_bytes());
  }
  lock.unlock();
  std::string body = write(*entry->utilization);
  lock.lock();
  if (entry->answers.size() >= kMaxAnswersEach) entry->answers.clear();
  entry->answers.emplace(answer_key, body);
  std::size_t size_bytes = entry->utilization->size_bytes();
  for (const auto& [key, text] : entry->answers) size_bytes += key.size() + text.size();
  resize(*entry, size_bytes);
  return body;
}

std::shared_ptr<CurveCache::Entry> CurveCache::entry_for(const std::string& key) {
  const std::lock_guard lock(mutex_);
  const auto known = std::ranges::find(entries_, key, &Entry::key);
  if (known != entries_.end()) {
    entries_.splice(entries_.begin(), entries_, known);
  } else {
    entries_.emplace_front(std::make_shared<Entry>())->key = key;
    if (entries_.size() > kMaxEntries) entries_.pop_back();
  }
  return entries_.front();
}

void CurveCache::resize(Entry& entry, std::size_t size_bytes) {
  const std::lock_guard lock(mutex_);
  entry.size_bytes = size_bytes;
  std::size_t total_bytes = 0;
  for (const std::shared_ptr<Entry>& one : entries_) total_bytes += one->size_bytes;
  for (; total_bytes > budget_bytes_ && entries_.size() > 1; entries_.pop_back()) {
    total_bytes -= entries_.back()->size_bytes;
  }
}

}  // namespace tickline::reports

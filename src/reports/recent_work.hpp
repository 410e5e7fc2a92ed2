#pragma once

#include <algorithm>
#include <list>
#include <memory>
#include <mutex>
#include <string>

namespace tickline::reports {

// Keeps what was worked out for the latest keys, within a budget. Any thread may use it.
template <typename Work>
class RecentWork {
 public:
  struct Entry {
    std::string key;
    std::size_t size_bytes = 0;  // Under the lock of the whole, as is the key.
    // Held while working, so that a second request waits for the result instead of working too.
    std::mutex mutex;
    Work work;
  };

  // The latest stays even if it alone is over the budget.
  explicit RecentWork(std::size_t budget_bytes) : budget_bytes_(budget_bytes) {}

  std::shared_ptr<Entry> entry_for(const std::string& key) {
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

  void resize(Entry& entry, std::size_t size_bytes) {
    const std::lock_guard lock(mutex_);
    entry.size_bytes = size_bytes;
    std::size_t total_bytes = 0;
    for (const std::shared_ptr<Entry>& one : entries_) total_bytes += one->size_bytes;
    for (; total_bytes > budget_bytes_ && entries_.size() > 1; entries_.pop_back()) {
      total_bytes -= entries_.back()->size_bytes;
    }
  }

 private:
  static constexpr std::size_t kMaxEntries = 32;

  std::size_t budget_bytes_;
  std::mutex mutex_;
  std::list<std::shared_ptr<Entry>> entries_;  // The latest first.
};

}  // namespace tickline::reports

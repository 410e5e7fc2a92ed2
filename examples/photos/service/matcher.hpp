#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "library.hpp"

namespace photos {

struct Matches {
  std::vector<int> ids;  // Of all photos, the most similar first.
  int alignments = 0;    // How many shifts and turns of the photo were tried.
};

// Finds similar photos, the better the longer it may take: each pass over the database tries
// another alignment. All searches take turns on one thread, which leaves the rest of the machine to
// the clients and the relay.
class Matcher {
 public:
  explicit Matcher(const std::string& database_path);

  // Returns what it has by then.
  Matches match(const Thumbnail& photo, std::chrono::steady_clock::time_point until);

 private:
  struct Search;

  void work(const std::stop_token& stop);

  Library library_;
  std::mutex mutex_;
  std::condition_variable_any search_arrived_;
  std::deque<std::shared_ptr<Search>> searches_;
  std::jthread thread_;
};

}  // namespace photos

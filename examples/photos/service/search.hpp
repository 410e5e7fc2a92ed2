#pragma once

#include <chrono>
#include <mutex>
#include <string>

#include "matcher.hpp"

namespace photos {

// What the service varies so that the user sees the photos at the target time.
enum class Adapt { kNothing, kWork, kSize };

struct Policy {
  Adapt adapt = Adapt::kNothing;
  std::chrono::nanoseconds target{};  // From the user's action to the screen.
  std::chrono::nanoseconds work{};    // For matching, where that is not adapted.
};

// The service's answers. Any thread may call it.
class Search {
 public:
  Search(const std::string& database_path, Policy policy);

  std::string newest();
  std::string similar(const Thumbnail& photo, int count);

 private:
  std::chrono::nanoseconds time_for_matching(int count) const;
  int count_that_fits(int asked_count) const;
  std::string load(const std::vector<int>& ids, int count);

  Policy policy_;
  std::mutex mutex_;
  Library library_;
  Matcher matcher_;
};

}  // namespace photos

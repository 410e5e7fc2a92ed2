#include "search.hpp"

#include <algorithm>
#include <numeric>
#include <tickline/deadlines.hpp>
#include <tickline/transactions.hpp>

#include "../common/usage.hpp"

namespace photos {
namespace {

constexpr int kNewestCount = 8;
// About what is left to do after matching, and for each photo in the response.
constexpr std::chrono::microseconds kSortTime(500);
constexpr std::chrono::microseconds kLoadTime(5);

}  // namespace

Search::Search(const std::string& database_path, Policy policy)
    : policy_(policy), library_(database_path), matcher_(database_path) {}

std::string Search::newest() {
  std::vector<int> ids(kNewestCount);
  std::iota(ids.rbegin(), ids.rend(), kPhotoCount - kNewestCount);
  return load(ids, kNewestCount);
}

std::string Search::similar(const Thumbnail& photo, int count) {
  const Matches matches =
      matcher_.match(photo, std::chrono::steady_clock::now() + time_for_matching(count));
  tickline::attribute("alignments", matches.alignments);
  return load(matches.ids, policy_.adapt == Adapt::kSize ? count_that_fits(count) : count);
}

// A caller that is not tracked gets the fixed time.
std::chrono::nanoseconds Search::time_for_matching(int count) const {
  if (policy_.adapt != Adapt::kWork) return policy_.work;
  const tickline::Estimate left = tickline::time_left(policy_.target, count * kResultBytes);
  return left ? std::clamp<std::chrono::nanoseconds>(left.value - kSortTime - count * kLoadTime, {},
                                                     policy_.target)
              : policy_.work;
}

int Search::count_that_fits(int asked_count) const {
  int fits = 1;  // Even a late answer shows something.
  for (int too_many = kPhotoCount + 1; fits + 1 < too_many;) {
    const int count = std::midpoint(fits, too_many);
    const tickline::Estimate left = tickline::time_left(policy_.target, count * kResultBytes);
    if (!left) return asked_count;
    (left.value >= count * kLoadTime ? fits : too_many) = count;
  }
  return fits;
}

std::string Search::load(const std::vector<int>& ids, int count) {
  TL_STEP_AS("load photos", TL_CATEGORY_QUERY);
  const std::lock_guard lock(mutex_);
  const OwnWork work;
  std::string response;
  response.reserve(count * kResultBytes);
  for (int at = 0; at < count; ++at) library_.append_result(ids[at], response);
  return response;
}

}  // namespace photos

#include "matcher.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <numeric>
#include <tickline/transactions.hpp>

#include "../common/usage.hpp"

namespace photos {
namespace {

// Every shift, mirrored either way, turned, and with the colours in three orders.
constexpr int kAlignments = kSide * kSide * 8 * kChannels;

Thumbnail align(const Thumbnail& photo, int alignment) {
  const int way = alignment / (kSide * kSide);
  Thumbnail aligned{};
  for (int at = 0; at < std::ssize(aligned); ++at) {
    int x = (at / kChannels + alignment) % kSide;
    int y = (at / kChannels / kSide + alignment / kSide) % kSide;
    if ((way & 1) != 0) x = kSide - 1 - x;
    if ((way & 2) != 0) y = kSide - 1 - y;
    if ((way & 4) != 0) std::swap(x, y);
    aligned[at] = photo[(y * kSide + x) * kChannels + (at + way / 8) % kChannels];
  }
  return aligned;
}

}  // namespace

// The matcher's mutex guards it.
struct Matcher::Search {
  Thumbnail photo;
  std::vector<int> distances = std::vector(kPhotoCount, INT_MAX);
  int alignments = 0;
  bool is_over = false;
  std::exception_ptr failure;
  std::condition_variable ended;
};

Matcher::Matcher(const std::string& database_path)
    : library_(database_path), thread_([this](const std::stop_token& stop) { work(stop); }) {}

Matches Matcher::match(const Thumbnail& photo, std::chrono::steady_clock::time_point until) {
  const auto search = std::make_shared<Search>();
  search->photo = photo;
  std::unique_lock lock(mutex_);
  searches_.push_back(search);
  search_arrived_.notify_one();
  tickline::wait_until(
      "compare photos", search->ended, lock, until, [&] { return search->is_over; },
      TL_CATEGORY_QUERY);
  search->is_over = true;
  lock.unlock();
  if (search->failure) std::rethrow_exception(search->failure);

  const OwnWork work;
  Matches matches{std::vector<int>(kPhotoCount), search->alignments};
  std::iota(matches.ids.begin(), matches.ids.end(), 0);
  std::ranges::sort(matches.ids, {}, [&](int id) { return search->distances[id]; });
  return matches;
}

void Matcher::work(const std::stop_token& stop) {
  // It uses all the time that it is given, so anything with a deadline goes first.
  setpriority(PRIO_PROCESS, gettid(), 10);
  std::unique_lock lock(mutex_);
  while (search_arrived_.wait(lock, stop, [this] { return !searches_.empty(); })) {
    const OwnWork work;
    const std::shared_ptr<Search> search = std::move(searches_.front());
    searches_.pop_front();
    if (search->is_over) continue;
    std::vector<int> distances = search->distances;
    std::exception_ptr failure;
    lock.unlock();
    try {
      library_.compare(align(search->photo, search->alignments), distances);
    } catch (const std::exception&) {
      failure = std::current_exception();
    }
    lock.lock();
    if (search->is_over) continue;
    search->distances = std::move(distances);
    search->failure = failure;
    search->is_over = ++search->alignments == kAlignments || failure;
    search->is_over ? search->ended.notify_one() : searches_.push_back(search);
  }
}

}  // namespace photos

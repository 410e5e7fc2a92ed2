#include "store/summary/histogram.hpp"

#include <algorithm>
#include <utility>

namespace tickline::store {
namespace {

constexpr std::size_t kLooseCellsBeforeWindow = 16;
// Four octaves: each stretch grows its windows anew, and every step is an allocation.
constexpr std::uint32_t kWindowStep = 128;

std::uint32_t shift_of(std::uint32_t bucket) {
  return std::max(bucket >> 5, 1U) - 1;
}

}  // namespace

Nanos Histogram::lowest_ns(std::uint32_t bucket) {
  const std::uint32_t shift = shift_of(bucket);
  return Nanos{bucket - (shift << 5)} << shift;
}

Nanos Histogram::highest_ns(std::uint32_t bucket) {
  return lowest_ns(bucket) + ((Nanos{1} << shift_of(bucket)) - 1);
}

void Histogram::add_outside_window(std::uint32_t bucket, std::uint64_t count) {
  if (window_.empty() && loose_.size() < kLooseCellsBeforeWindow) {
    loose_.push_back({bucket, count});
    return;
  }
  const bool was_loose = window_.empty();
  widen_window(bucket);
  std::uint16_t& counter = window_[bucket - first_bucket_];
  if (count <= kMaxCounter - counter) {
    counter += count;
  } else {
    loose_.push_back({bucket, std::exchange(counter, 0) + count});
  }
  if (!was_loose) return;
  for (const Cell& cell : std::exchange(loose_, {})) add(cell.bucket, cell.count);
}

void Histogram::widen_window(std::uint32_t bucket) {
  const std::uint32_t first = bucket / kWindowStep * kWindowStep;
  if (window_.empty()) first_bucket_ = first;
  if (first < first_bucket_) {
    window_.insert(window_.begin(), first_bucket_ - first, 0);
    first_bucket_ = first;
  }
  const std::size_t size =
      std::max<std::size_t>(window_.size(), first + kWindowStep - first_bucket_);
  window_.reserve(size);  // Exactly: doubling would waste much with 100,000 sites.
  window_.resize(size);
}

void Histogram::merge(const Histogram& other) {
  for (const Cell& cell : other.cells()) add(cell.bucket, cell.count);
}

std::vector<Histogram::Cell> Histogram::cells() const {
  std::vector<Cell> found;
  found.reserve(loose_.size() + window_.size());
  found = loose_;
  for (std::uint32_t at = 0; at < window_.size(); ++at) {
    if (window_[at] != 0) found.push_back({first_bucket_ + at, window_[at]});
  }
  if (loose_.empty()) return found;
  std::sort(found.begin(), found.end(),
            [](const Cell& a, const Cell& b) { return a.bucket < b.bucket; });
  std::size_t kept = 0;
  for (std::size_t i = 1; i < found.size(); ++i) {
    if (found[i].bucket == found[kept].bucket) {
      found[kept].count += found[i].count;
    } else {
      found[++kept] = found[i];
    }
  }
  found.resize(kept + 1);
  return found;
}

}  // namespace tickline::store

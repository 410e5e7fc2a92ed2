// <tickline/deadlines.h> with std::chrono.
//
//   const auto work = tickline::time_left(1200ms, response.size()).value_or(200ms);

#ifndef TICKLINE_DEADLINES_HPP
#define TICKLINE_DEADLINES_HPP

#include <chrono>
#include <cstddef>

#include "deadlines.h"

namespace tickline {

// A duration, or the reason that there is none.
struct Estimate {
  tl_deadline_status status;
  std::chrono::nanoseconds value;
  std::chrono::nanoseconds error;  // Negative if it is unknown.

  TL_IMPL_ALWAYS_INLINE explicit operator bool() const { return status == TL_DEADLINE_OK; }
  TL_IMPL_ALWAYS_INLINE std::chrono::nanoseconds value_or(std::chrono::nanoseconds other) const {
    return *this ? value : other;
  }
};

TL_IMPL_INLINE Estimate tl_impl_estimate(tl_deadline_status status, const tl_estimate& estimate) {
  return {status, std::chrono::nanoseconds(estimate.ns),
          std::chrono::nanoseconds(estimate.error_ns)};
}

TL_IMPL_INLINE Estimate time_elapsed() {
  tl_estimate elapsed;
  return tl_impl_estimate(tl_time_elapsed(&elapsed), elapsed);
}

TL_IMPL_INLINE Estimate predict_remaining(std::size_t response_bytes) {
  tl_estimate remaining;
  return tl_impl_estimate(tl_predict_remaining(static_cast<int64_t>(response_bytes), &remaining),
                          remaining);
}

TL_IMPL_INLINE Estimate time_left(std::chrono::nanoseconds target, std::size_t response_bytes) {
  tl_estimate left;
  return tl_impl_estimate(tl_time_left(target.count(), static_cast<int64_t>(response_bytes), &left),
                          left);
}

}  // namespace tickline

#endif

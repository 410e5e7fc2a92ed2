#pragma once

#include <algorithm>
#include <vector>

#include "store/reader.hpp"

namespace tickline::store {

// From a first event to a last one, in capture time.
struct Life {
  Nanos first_ns = INT64_MAX;
  Nanos last_ns = INT64_MIN;

  bool has_length() const { return first_ns < last_ns; }
  void include(Life other) {
    first_ns = std::min(first_ns, other.first_ns);
    last_ns = std::max(last_ns, other.last_ns);
  }
};

// For each track that is wanted, the life of its zones, lock events, frames and messages. What the
// kernel saw is left out, so that the way of recording does not change it.
std::vector<Life> track_lives(Reader& reader, const std::vector<bool>& is_wanted);

}  // namespace tickline::store

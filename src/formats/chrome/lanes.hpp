#pragma once

#include <cstdint>
#include <functional>
#include <queue>
#include <unordered_map>
#include <vector>

#include "model/ids.hpp"
#include "model/time.hpp"

namespace tickline::formats::chrome {

// Gives each span the lowest lane of its track that is free. Spans come in the order of their
// starts.
class Lanes {
 public:
  std::uint32_t take(TrackId track, Nanos start_ns, Nanos end_ns);

 private:
  template <typename Item>
  using LowestFirst = std::priority_queue<Item, std::vector<Item>, std::greater<>>;

  struct Taken {
    Nanos end_ns;
    TrackId track;
    std::uint32_t lane;

    bool operator>(const Taken& other) const { return end_ns > other.end_ns; }
  };
  struct TrackLanes {
    std::uint32_t count = 0;
    LowestFirst<std::uint32_t> free;
  };

  std::unordered_map<TrackId, TrackLanes> tracks_;
  LowestFirst<Taken> taken_;
  std::size_t reusable_count_ = 0;
};

}  // namespace tickline::formats::chrome

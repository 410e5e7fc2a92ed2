#pragma once

#include "formats/chrome/event_finder.hpp"
#include "formats/chrome/problems.hpp"
#include "formats/sort/external_sort.hpp"
#include "model/time.hpp"

namespace tickline::formats::chrome {

// The events of a file, on their way into the orders of event_order.hpp.
struct SortedEvents {
  ExternalSort timeline;
  ExternalSort halves;
  Nanos last_time_ns = -kMaxTime;
  Problems problems;
};

// Parses all that the finder finds, on this thread and one more. `on_batch` is called on this
// thread, and may throw.
void read_events(EventFinder& finder, SortedEvents& events, const std::function<void()>& on_batch);

}  // namespace tickline::formats::chrome

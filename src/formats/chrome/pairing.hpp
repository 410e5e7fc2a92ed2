#pragma once

#include <functional>

#include "formats/chrome/reading.hpp"

namespace tickline::formats::chrome {

// Joins the halves into whole zones and spans, and adds those to the timeline. `on_event` is called
// for each half.
void pair_halves(SortedEvents& events, const std::function<void()>& on_event);

}  // namespace tickline::formats::chrome

#pragma once

// The two orders that events are sorted into, and their form as records.

#include <functional>
#include <string>

#include "formats/chrome/event.hpp"
#include "formats/sort/external_sort.hpp"

namespace tickline::formats::chrome {

using EventVisitor = std::function<void(const Event& event)>;

// The timeline: metadata first, then by time. In a tie the zones and spans come first, the longer
// before the shorter, and then the file's order decides.
class TimelineFeeder {
 public:
  explicit TimelineFeeder(ExternalSort& timeline) : feeder_(timeline) {}

  void add(const Event& event);
  // Puts it where a zone would go that ends at `rank_end_ns`.
  void add_ranked(const Event& event, Nanos rank_end_ns);
  void finish() { feeder_.finish(); }

 private:
  ExternalSort::Feeder feeder_;
  std::string payload_;
};

void drain_timeline(ExternalSort& timeline, const EventVisitor& visit);

// The halves, in groups that can be paired alone: the B and E events of each thread backwards, then
// the begins and ends of each async id forwards. Ties keep to the file's order, or its reverse.
// Gaps, and flow events that keep their place, go with the B and E events.
class HalvesFeeder {
 public:
  explicit HalvesFeeder(ExternalSort& halves) : feeder_(halves) {}

  static bool takes(const Event& event) {
    const Kind kind = event.kind;
    return kind == Kind::kZoneBegin || kind == Kind::kZoneEnd || kind == Kind::kSpanBegin ||
           kind == Kind::kSpanEnd || kind == Kind::kGap || event.flags.keeps_place;
  }
  void add(const Event& event);
  void finish() { feeder_.finish(); }

 private:
  ExternalSort::Feeder feeder_;
  std::string payload_;
};

void drain_halves(ExternalSort& halves, const EventVisitor& visit,
                  const std::function<void()>& end_group);

}  // namespace tickline::formats::chrome

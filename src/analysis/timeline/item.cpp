#include "analysis/timeline/item.hpp"

#include "analysis/timeline/timeline.hpp"
#include "store/read/activity.hpp"
#include "store/read/zones.hpp"

namespace tickline::analysis {
namespace {

using store::Mark;

class Finder {
 public:
  Finder(store::Reader& reader, store::Lane lane) : reader_(reader), lane_(lane) {}

  // Where two touch, the one that starts there; of those that start there, the longest.
  std::optional<Mark> at(std::uint32_t row, Nanos time_ns) const {
    std::optional<Mark> found;
    for (const Mark& mark : marks(row, {time_ns, time_ns}, 0)) {
      if (mark.start_ns <= time_ns && time_ns <= mark.end_ns) found = mark;
    }
    return found;
  }

  // The nearest start at or after (direction 1) or before (-1) a time. Each look reaches 64 times
  // as far as the last, which saw all that its nearest, straddling buckets could hide.
  std::optional<Mark> nearest(std::uint32_t row, Nanos time_ns, int direction) const {
    for (int shift = 0; shift + 8 <= store::kMaxShift; shift += 6) {
      const Nanos far_ns = saturating_add(time_ns, direction * (Nanos{256} << shift));
      std::optional<Mark> found;
      for (const Mark& mark :
           marks(row, {std::min(time_ns, far_ns), std::max(time_ns, far_ns)}, shift)) {
        if (direction > 0 ? !found && mark.start_ns >= time_ns : mark.start_ns < time_ns)
          found = mark;
      }
      if (found && found->items == 1) return found;
      if (found)
        return at(row, direction > 0 ? found->start_ns : std::min(found->end_ns, time_ns - 1));
      if (far_ns < 0 || far_ns > reader_.info().duration_ns) break;
    }
    return std::nullopt;
  }

  std::optional<Mark> neighbour(const Mark& mark, Step step) const {
    if (step == Step::kPrevious) return nearest(mark.row, mark.start_ns, -1);
    if (step == Step::kNext) return nearest(mark.row, saturating_add(mark.start_ns, 1), 1);
    if (step == Step::kHere) return mark;
    if (!store::has_sites(lane_.kind)) return std::nullopt;
    if (step == Step::kParent)
      return mark.row == 0 ? std::nullopt : at(mark.row - 1, mark.start_ns);
    const std::optional<Mark> below = nearest(mark.row + 1, mark.start_ns, 1);
    return below && below->end_ns <= mark.end_ns ? below : std::nullopt;
  }

 private:
  std::vector<Mark> marks(std::uint32_t row, TimeRange range, int shift) const {
    std::vector<Mark> all = view_lane(reader_, lane_, range, shift).marks;
    std::erase_if(all, [row](const Mark& mark) { return mark.row != row; });
    return all;
  }

  store::Reader& reader_;
  store::Lane lane_;
};

// A mark knows neither its item's self time nor its index, which leads to the attributes.
void add_details(store::Reader& reader, store::Lane lane, Item& item) {
  const TrackId track{lane.owner};
  const TimeRange start{item.start_ns, saturating_add(item.start_ns, 1)};
  std::optional<std::int64_t> index;
  if (lane.kind == store::LaneKind::kSpans) {
    store::for_each_span(reader, track, start, [&](const Span& span, std::int64_t span_index) {
      if (!index && span.lane == item.row && span.end_ns - span.start_ns == item.duration_ns)
        index = span_index;
    });
  } else {
    const auto search = [&](TrackId, const store::ZoneBlock& block) {
      for (const store::Zone& zone : block.zones) {
        if (index || zone.start_ns != item.start_ns || zone.depth != item.row ||
            zone.site != item.site)
          continue;
        if (item.finished && zone.duration_ns != item.duration_ns) continue;
        index = block.first_index + (&zone - block.zones.data());
        item.self_ns = zone.self_ns;
      }
    };
    store::for_each_zone_block(reader, store::zone_blocks(reader, {start, std::vector{track}}),
                               search);
  }
  if (!index) return;
  const bool is_span = lane.kind == store::LaneKind::kSpans;
  if (is_span) item.span_index = index;
  item.attributes = store::attributes_of(
      reader, track, is_span ? store::AttributeOwner::kSpan : store::AttributeOwner::kZone, *index,
      item.start_ns);
}

TimeRange start_of(const Mark& mark) {
  return {mark.peak_start_ns, saturating_add(mark.peak_start_ns, 1)};
}

}  // namespace

std::optional<std::uint32_t> row_of_span(store::Reader& reader, TrackId track,
                                         std::int64_t span_index, Nanos start_ns) {
  std::optional<std::uint32_t> row;
  store::for_each_span(reader, track, {start_ns, saturating_add(start_ns, 1)},
                       [&](const Span& span, std::int64_t index) {
                         if (index == span_index) row = span.lane;
                       });
  return row;
}

std::optional<Mark> find_mark(store::Reader& reader, store::Lane lane, std::uint32_t row,
                              Nanos time_ns, Step step) {
  const Finder finder(reader, lane);
  const std::optional<Mark> mark = finder.at(row, time_ns);
  return mark ? finder.neighbour(*mark, step) : std::nullopt;
}

Item item_of(store::Reader& reader, store::Lane lane, const Mark& mark) {
  Item item{mark.row,
            mark.peak_start_ns,
            mark.peak_duration_ns,
            mark.peak_duration_ns,
            (mark.flags & store::mark_flag::kUnfinished) == 0,
            store::checked_id<SiteId>(mark.key, reader.catalog().sites),
            std::string(reader.text(mark.label))};
  add_details(reader, lane, item);
  return item;
}

LockEvent lock_event_of(store::Reader& reader, TrackId track, const Mark& mark) {
  std::optional<LockEvent> found;
  store::for_each_lock_event(reader, track, start_of(mark), [&](const LockEvent& event) {
    if (!found && event.row == mark.row && raw(event.lock) == mark.key &&
        event.start_ns == mark.peak_start_ns &&
        event.end_ns == saturating_add(event.start_ns, mark.peak_duration_ns))
      found = event;
  });
  if (!found) throw store::Damage("a lock event is missing");
  return *found;
}

StackSample stack_sample_of(store::Reader& reader, TrackId track, const Mark& mark) {
  std::optional<StackSample> found;
  store::for_each_stack_sample(reader, track, start_of(mark), [&](const StackSample& sample) {
    if (!found && raw(sample.stack) == mark.key && (sample.page_faults != 0) == (mark.row != 0))
      found = sample;
  });
  if (!found) throw store::Damage("a sample is missing");
  return *found;
}

}  // namespace tickline::analysis

#pragma once

#include <optional>

#include "model/activity.hpp"
#include "store/read/events.hpp"
#include "store/timeline/query.hpp"

namespace tickline::analysis {

enum class Step { kHere, kParent, kChild, kPrevious, kNext };

// A zone or a span.
struct Item {
  std::uint32_t row = 0;
  Nanos start_ns = 0;
  Nanos duration_ns = 0;
  Nanos self_ns = 0;
  bool finished = false;
  SiteId site{};
  std::string label;
  std::vector<store::OwnedAttribute> attributes;
  std::optional<std::int64_t> span_index = std::nullopt;
};

// The row of the track's span that has this index and starts at this time.
std::optional<std::uint32_t> row_of_span(store::Reader& reader, TrackId track,
                                         std::int64_t span_index, Nanos start_ns);

// The item of a row that holds this time, or its neighbour: the one before or after it in the row
// or, among zones and spans, the one above or the first one below. Items of no length at one time
// count as one.
std::optional<store::Mark> find_mark(store::Reader& reader, store::Lane lane, std::uint32_t row,
                                     Nanos time_ns, Step step);

// These read the peak of a mark in full.
Item item_of(store::Reader& reader, store::Lane lane, const store::Mark& mark);
LockEvent lock_event_of(store::Reader& reader, TrackId track, const store::Mark& mark);
StackSample stack_sample_of(store::Reader& reader, TrackId track, const store::Mark& mark);

}  // namespace tickline::analysis

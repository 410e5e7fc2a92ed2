#pragma once

// Reads every kind of event but zones. Each function visits those that start in a range.

#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "store/codec/row_block.hpp"
#include "store/reader.hpp"

namespace tickline::store {

struct OwnedAttribute {
  std::string key;
  std::variant<std::int64_t, double, bool, std::string> value;
};

// In time order within a block; blocks overlap only if their events came out of order.
void for_each_sample(Reader& reader, PlotId plot, TimeRange range,
                     const std::function<void(Nanos time_ns, Number value)>& visit);
void for_each_span(Reader& reader, TrackId track, TimeRange range,
                   const std::function<void(const Span&, std::int64_t index)>& visit);
void for_each_link(Reader& reader, TimeRange range, const std::function<void(const Link&)>& visit);

// In time order.
void for_each_frame(Reader& reader, FrameSetId set, TimeRange range,
                    const std::function<void(const Frame&)>& visit);
void for_each_message(Reader& reader, TrackId track, TimeRange range,
                      const std::function<void(const Message&, std::int64_t id)>& visit);

// From a query that selects `stored_frames.*`.
Frame frame_from_row(const Reader& reader, const Rows& row);

// Visits the gaps that touch the range.
void for_each_gap(Reader& reader, TimeRange range, const std::function<void(const Gap&)>& visit);

// Of the zone, span or message with this start and this index or id, in the order they were given.
std::vector<OwnedAttribute> attributes_of(Reader& reader, TrackId track, AttributeOwner owner,
                                          std::int64_t index, Nanos start_ns);

}  // namespace tickline::store

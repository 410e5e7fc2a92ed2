#pragma once

#include <deque>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "store/read/rows_in_order.hpp"

namespace tickline::formats::capture {

// The attributes of one track's zones, spans or messages, for a caller that goes through those in
// the order of their starts.
class AttributeCursor {
 public:
  AttributeCursor(store::Reader& reader, TrackId track, store::AttributeOwner owner,
                  TimeRange range = {});

  // The start is on the track's clock. They are valid until the next call.
  std::span<const Attribute> take(Nanos start_ns, std::int64_t index);
  // The same, with the start in capture time.
  std::span<const Attribute> take_at(Nanos now_ns, std::int64_t index);

 private:
  std::string_view keep_text(std::int64_t id);

  store::Reader& reader_;
  ClockId clock_;
  store::AttributeOwner owner_;
  store::RowsInOrder rows_;
  bool has_row_;
  std::multimap<std::int64_t, store::Row> waiting_;  // By their owner's index.
  std::deque<std::string> texts_;
  std::vector<Attribute> taken_;
};

}  // namespace tickline::formats::capture

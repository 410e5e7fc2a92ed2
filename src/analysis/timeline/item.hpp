#pragma once

#include <optional>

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
};

// The item of a row that holds this time, or its neighbour: the one above, the first one below, or
// the one before or after it in the row. Items of no length at one time count as one.
std::optional<Item> find_item(store::Reader& reader, store::Lane lane, std::uint32_t row,
                              Nanos time_ns, Step step);

}  // namespace tickline::analysis

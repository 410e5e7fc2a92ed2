#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "formats/input/input.hpp"
#include "formats/spans/piece_parser.hpp"

namespace tickline::formats::spans {

struct FileOutcome {
  std::int64_t span_count = 0;
  Problems problems;
  std::optional<std::uint64_t> cut_offset;  // As find_pieces() returns it.
};

// Finds the pieces of a file on this thread, and parses them on this one and one more. `on_batch`
// is called on this thread, and may throw.
FileOutcome read_file(Input& input, Position origin, PieceParser& own_parser,
                      PieceParser& other_parser, const std::function<void()>& on_batch);

}  // namespace tickline::formats::spans

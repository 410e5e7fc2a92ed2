#pragma once

#include <optional>

#include "formats/input/input.hpp"
#include "formats/spans/piece.hpp"
#include "formats/spans/problems.hpp"

namespace tickline::formats::spans {

// Walks any number of OTLP and Jaeger documents, and visits their pieces. `origin` is the position
// of the input's first byte. Returns the first offset at which a document stops short, if one
// does: the end of the input, or the start of the next document.
std::optional<std::uint64_t> find_pieces(Input& input, Position origin, Problems& problems,
                                         const PieceVisitor& visit);

}  // namespace tickline::formats::spans

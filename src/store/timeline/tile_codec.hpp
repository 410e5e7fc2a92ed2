#pragma once

#include "store/timeline/tile.hpp"

namespace tickline::store {

Bytes encode_tile(const Tile& tile);

// Throws Damage.
Tile decode_tile(ByteSpan blob);

}  // namespace tickline::store

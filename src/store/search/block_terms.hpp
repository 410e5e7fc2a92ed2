#pragma once

// The search index. Each item of a block has a *name* and perhaps a *text*:
//
//   a zone         its site      its label
//   a span         its site
//   an attribute   its key       its value, if that is text
//
// A finished block's row in `block_terms` counts its items by these. So a search passes over the
// blocks without a match, and can count the matches in the others without reading them.

#include <optional>
#include <span>

#include "store/codec/row_block.hpp"
#include "store/codec/zone_block.hpp"

namespace tickline::store {

namespace names_column {
enum : std::uint8_t { kKey, kCount };  // The key is name * 2, plus 1 for items that have a text.
}
namespace texts_column {
enum : std::uint8_t { kText, kName, kCount };
}

struct BlockTerms {
  TextId first_text = kNoText;
  TextId last_text = kNoText;
  Bytes names;
  Bytes texts;  // Empty if no item has one.

  void write(Database& database, BlockId block) const;
};

BlockTerms terms_of(const ZoneBlock& block);
// None for the kinds that hold nothing to search for.
std::optional<BlockTerms> terms_of(BlockKind kind, std::span<const Row> rows);

}  // namespace tickline::store

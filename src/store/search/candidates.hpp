#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "store/read/zones.hpp"
#include "store/search/text_set.hpp"

namespace tickline::store {

// Chooses the items of a block, in the words of block_terms.hpp.
struct TermFilter {
  // Whether an item matches whatever its text is.
  std::function<bool(std::uint32_t name, bool has_text)> takes_name;
  // The texts that make an item match. Null: none.
  const TextSet* texts = nullptr;
};

// The matches in a block's `names`, and the further ones in its `texts`. They throw Damage.
std::int64_t count_by_name(ByteSpan blob, const TermFilter& filter);
std::int64_t count_by_text(BlockKind kind, ByteSpan blob, const TermFilter& filter);

// A block that may hold matches.
struct Candidate {
  BlockRef block;
  Nanos first_ns = 0;  // In capture time.
  // Known if the block is in the index, and wholly in the selection.
  std::optional<std::int64_t> matches;
};

// Among the selection's blocks of zones, spans or attributes. The earliest comes first.
std::vector<Candidate> find_candidates(Reader& reader, BlockKind kind, const Selection& selection,
                                       const TermFilter& filter);

}  // namespace tickline::store

#include "store/search/candidates.hpp"

#include <algorithm>

#include "store/codec/columns.hpp"
#include "store/search/block_terms.hpp"

namespace tickline::store {
namespace {

std::int64_t get_count(ByteReader& in) {
  return static_cast<std::int64_t>(in.get_below(kMaxBlockZones + 1));
}

// None if the block is not in the index, because it is still growing.
std::optional<std::int64_t> count_matches(Reader& reader, BlockKind kind, BlockId block,
                                          const TermFilter& filter) {
  Rows row = reader.database().query(
      "SELECT first_text, last_text, names FROM block_terms WHERE block_id = ?", block);
  if (!row.next()) return std::nullopt;
  const auto last_text = row.get<TextId>(1);
  const bool by_text = filter.texts != nullptr && last_text != kNoText &&
                       filter.texts->may_have(row.get<TextId>(0), last_text);
  const std::int64_t by_name = count_by_name(row.blob(2), filter);
  if (!by_text) return by_name;
  Rows texts = reader.database().query("SELECT texts FROM block_terms WHERE block_id = ?", block);
  expect_intact(texts.next(), "a block's terms are missing");
  return by_name + count_by_text(kind, texts.blob(0), filter);
}

}  // namespace

std::int64_t count_by_name(ByteSpan blob, const TermFilter& filter) {
  const UnpackedColumns columns(blob);
  ByteReader counts = columns[names_column::kCount];
  std::int64_t matches = 0;
  std::uint64_t key = 0;
  for (ByteReader keys = columns[names_column::kKey]; keys.remaining() > 0;) {
    key += keys.get();
    const std::int64_t count = get_count(counts);
    if (filter.takes_name(static_cast<std::uint32_t>(key / 2), key % 2 != 0)) matches += count;
  }
  return matches;
}

std::int64_t count_by_text(BlockKind kind, ByteSpan blob, const TermFilter& filter) {
  const UnpackedColumns columns(blob);
  ByteReader names = columns[texts_column::kName];
  ByteReader counts = columns[texts_column::kCount];
  std::int64_t matches = 0;
  std::uint64_t text = 0;
  for (ByteReader texts = columns[texts_column::kText]; texts.remaining() > 0;) {
    text += texts.get();
    const auto name = static_cast<std::uint32_t>(names.get());
    const std::int64_t count = get_count(counts);
    if (!filter.texts->has(static_cast<TextId>(text)) || filter.takes_name(name, true)) continue;
    const bool is_placeholder = kind == BlockKind::kZones && SiteId{name} == kUnknownSite;
    if (!is_placeholder) matches += count;
  }
  return matches;
}

std::vector<Candidate> find_candidates(Reader& reader, BlockKind kind, const Selection& selection,
                                       const TermFilter& filter) {
  const Catalog& catalog = reader.catalog();
  std::vector<Candidate> found;
  for (std::uint32_t track = 0; track < catalog.tracks.size(); ++track) {
    if (!selection.has(TrackId{track})) continue;
    const ClockId clock = catalog.clock_of(TrackId{track});
    const TimeRange range = reader.to_clock_range(clock, selection.range);
    for (const BlockRef& block : reader.blocks(kind, track, range)) {
      std::optional<std::int64_t> matches = count_matches(reader, kind, block.id, filter);
      if (matches == 0) continue;
      if (!range.covers(block.first_ns, block.last_ns)) matches.reset();
      found.push_back({block, reader.to_capture_time(clock, block.first_ns), matches});
    }
  }
  std::sort(found.begin(), found.end(),
            [](const Candidate& a, const Candidate& b) { return a.first_ns < b.first_ns; });
  return found;
}

}  // namespace tickline::store

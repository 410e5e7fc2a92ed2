#include "store/search/block_terms.hpp"

#include <array>
#include <utility>

#include "store/codec/columns.hpp"
#include "store/search/tally.hpp"

namespace tickline::store {
namespace {

class TermCounter {
 public:
  static TermCounter& of_this_thread() {
    thread_local TermCounter counter;
    return counter;
  }

  [[gnu::always_inline]] void add(std::uint64_t name, std::uint64_t text) {
    const bool has_text = text != raw(kNoText);
    names_.add(name * 2 + (has_text ? 1 : 0));
    if (has_text) texts_.add(text << 32 | name);
  }

  BlockTerms take() {
    BlockTerms terms{.names = encode_names(names_.take())};
    const std::vector<Tally::Entry>& texts = texts_.take();
    if (texts.empty()) return terms;
    terms.first_text = static_cast<TextId>(texts.front().key >> 32);
    terms.last_text = static_cast<TextId>(texts.back().key >> 32);
    terms.texts = encode_texts(texts);
    return terms;
  }

 private:
  static Bytes encode_names(const std::vector<Tally::Entry>& entries) {
    std::array<ByteWriter, 2> columns;
    std::uint64_t previous = 0;
    for (const auto& [key, count] : entries) {
      columns[names_column::kKey].put(key - std::exchange(previous, key));
      columns[names_column::kCount].put(count);
    }
    return pack_columns(columns);
  }

  static Bytes encode_texts(const std::vector<Tally::Entry>& entries) {
    std::array<ByteWriter, 3> columns;
    std::uint64_t previous = 0;
    for (const auto& [key, count] : entries) {
      columns[texts_column::kText].put((key >> 32) - std::exchange(previous, key >> 32));
      columns[texts_column::kName].put(key & UINT32_MAX);
      columns[texts_column::kCount].put(count);
    }
    return pack_columns(columns);
  }

  Tally names_;
  Tally texts_;
};

}  // namespace

void BlockTerms::write(Database& database, BlockId block) const {
  database.run("INSERT INTO block_terms VALUES(?, ?, ?, ?, ?)", block, first_text, last_text,
               ByteSpan(names), texts.empty() ? std::nullopt : std::optional<ByteSpan>(texts));
}

BlockTerms terms_of(const ZoneBlock& block) {
  TermCounter& counter = TermCounter::of_this_thread();
  for (const Zone& zone : block.zones) counter.add(raw(zone.site), raw(zone.label));
  return counter.take();
}

std::optional<BlockTerms> terms_of(BlockKind kind, std::span<const Row> rows) {
  TermCounter& counter = TermCounter::of_this_thread();
  if (kind == BlockKind::kSpans) {
    for (const Row& row : rows) counter.add(row[span_column::kSite], raw(kNoText));
  } else if (kind == BlockKind::kAttributes) {
    for (const Row& row : rows)
      counter.add(row[attribute_column::kKey], row[attribute_column::kText]);
  } else {
    return std::nullopt;
  }
  return counter.take();
}

}  // namespace tickline::store

#include "store/search/text_set.hpp"

namespace tickline::store {

void TextSet::add(TextId id) {
  const std::uint32_t page = raw(id) / kPageIds;
  if (page >= pages_.size()) pages_.resize(page + 1);
  if (!pages_[page]) {
    pages_[page] = std::make_unique<std::bitset<kPageIds>>();
    used_pages_.insert(page);
  }
  pages_[page]->set(raw(id) % kPageIds);
}

bool TextSet::may_have(TextId first, TextId last) const {
  const auto page = used_pages_.lower_bound(raw(first) / kPageIds);
  return page != used_pages_.end() && *page <= raw(last) / kPageIds;
}

TextSet find_texts(Reader& reader, const std::function<bool(std::string_view)>& passes) {
  TextSet found;
  if (passes("")) found.add(kNoText);
  Rows rows = reader.database().query(
      "SELECT first_id, data, (SELECT max(first_id) FROM text_blocks) FROM text_blocks");
  while (rows.next()) {
    const TextBlock block(rows.blob(1));
    const auto first_id = rows.get<std::uint64_t>(0);
    expect_intact(first_id > 0 && first_id <= UINT32_MAX - block.count(), "a text's id is wrong");
    reader.report_progress(rows.real(0) / rows.real(2));
    if (!passes(block.joined())) continue;
    for (std::size_t position = 0; position < block.count(); ++position) {
      if (passes(block[position])) found.add(static_cast<TextId>(first_id + position));
    }
  }
  return found;
}

}  // namespace tickline::store

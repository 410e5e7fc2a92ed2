#include "store/write/text_writer.hpp"

namespace tickline::store {

TextId TextWriter::add(std::string_view text) {
  if (text.empty()) return kNoText;
  if (const auto known = cache_.find(text)) return static_cast<TextId>(known);
  if (next_id_ == UINT32_MAX) {
    ledger_.warn("too_many_texts", "Labels and attributes past the 4 billionth lost their text");
    return kNoText;
  }
  const std::uint32_t id = next_id_++;
  if (text.size() <= kMaxTextBytes) cache_.add(text, id);
  std::string space;
  block_.add(ledger_.clean(text, space));
  changed_ = true;
  if (block_.is_full()) {
    write();
    block_ = {};
  }
  return static_cast<TextId>(id);
}

void TextWriter::write() {
  if (!changed_) return;
  database_.run("REPLACE INTO text_blocks VALUES(?, ?, ?)", next_id_ - block_.count(),
                block_.count(), ByteSpan(block_.encode()));
  changed_ = false;
}

}  // namespace tickline::store

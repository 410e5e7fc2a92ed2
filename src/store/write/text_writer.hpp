#pragma once

#include "model/ids.hpp"
#include "store/codec/text_block.hpp"
#include "store/write/intern_cache.hpp"
#include "store/write/ledger.hpp"

namespace tickline::store {

// Gives ids to labels and to the texts of attributes, and stores them in `text_blocks`.
class TextWriter {
 public:
  TextWriter(Database& database, Ledger& ledger, std::size_t cache_bytes)
      : database_(database), ledger_(ledger), cache_(cache_bytes) {}

  TextId add(std::string_view text);
  // Writes the block that is growing. A later call replaces it.
  void write();

 private:
  Database& database_;
  Ledger& ledger_;
  InternCache cache_;
  TextBlockBuilder block_;
  std::uint32_t next_id_ = 1;
  bool changed_ = false;
};

}  // namespace tickline::store

#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "store/codec/columns.hpp"

namespace tickline::store {

// Texts with consecutive ids: a column of their sizes, and one of their bytes.
class TextBlockBuilder {
 public:
  void add(std::string_view text) {
    columns_[0].put(text.size());
    columns_[1].put_bytes(text.data(), text.size());
    ++count_;
  }
  std::size_t count() const { return count_; }
  bool is_full() const;
  Bytes encode() const { return pack_columns(columns_); }

 private:
  std::array<ByteWriter, 2> columns_;
  std::size_t count_ = 0;
};

class TextBlock {
 public:
  // Throws Damage.
  explicit TextBlock(ByteSpan blob);

  std::size_t count() const { return ends_.size(); }
  std::string_view operator[](std::size_t position) const {
    const std::size_t start = position == 0 ? 0 : ends_[position - 1];
    return all_.substr(start, ends_[position] - start);
  }
  // All the texts, with nothing between them.
  std::string_view joined() const { return all_; }
  std::size_t memory_bytes() const { return all_.size() + ends_.size() * sizeof ends_[0]; }

 private:
  UnpackedColumns columns_;
  std::string_view all_;
  std::vector<std::uint32_t> ends_;
};

}  // namespace tickline::store

#include "store/codec/text_block.hpp"

namespace tickline::store {
namespace {

constexpr std::size_t kMaxBlockTexts = 4096;
constexpr std::size_t kFullBlockBytes = 64 << 10;

}  // namespace

bool TextBlockBuilder::is_full() const {
  return count_ >= kMaxBlockTexts || columns_[1].size() >= kFullBlockBytes;
}

TextBlock::TextBlock(ByteSpan blob) : columns_(blob) {
  ByteReader characters = columns_[1];
  const ByteSpan bytes = characters.get_bytes(characters.remaining());
  all_ = {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
  std::size_t end = 0;
  for (ByteReader sizes = columns_[0]; sizes.remaining() > 0;) {
    expect_intact(ends_.size() < kMaxBlockTexts, "a block has too many texts");
    end += sizes.get_below(all_.size() - end + 1);
    ends_.push_back(end);
  }
}

}  // namespace tickline::store

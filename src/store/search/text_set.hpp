#pragma once

#include <bitset>
#include <functional>
#include <memory>
#include <set>
#include <string_view>
#include <vector>

#include "store/reader.hpp"

namespace tickline::store {

// A set of text ids, at a bit each in the neighbourhoods that have any.
class TextSet {
 public:
  void add(TextId id);
  bool has(TextId id) const {
    const std::size_t page = raw(id) / kPageIds;
    return page < pages_.size() && pages_[page] && (*pages_[page])[raw(id) % kPageIds];
  }
  // If false, it has none of the ids from the first to the last.
  bool may_have(TextId first, TextId last) const;

 private:
  static constexpr std::uint32_t kPageIds = 4096;

  std::vector<std::unique_ptr<std::bitset<kPageIds>>> pages_;
  std::set<std::uint32_t> used_pages_;
};

// The labels and attribute texts that pass a test. What holds a passing text must pass too: a whole
// block of texts is tried as one first.
TextSet find_texts(Reader& reader, const std::function<bool(std::string_view)>& passes);

}  // namespace tickline::store

#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "model/ids.hpp"

namespace tickline::record {

// Holds labels from add_text() until their zones come, which is nearly always at once.
class RecentTexts {
 public:
  TextId add(std::string_view text) {
    if (text.empty()) return kNoText;
    if (newer_.bytes.size() + newer_.ends.size() * 4 > kGenerationBytes) {
      std::swap(older_, newer_);
      const std::size_t next_id = std::size_t{older_.first_id} + older_.ends.size();
      newer_.first_id = next_id < UINT32_MAX - kGenerationBytes ? next_id : 1;
      newer_.bytes.clear();
      newer_.ends.clear();
    }
    newer_.ends.push_back(static_cast<std::uint32_t>(newer_.bytes.append(text).size()));
    return TextId{newer_.first_id + static_cast<std::uint32_t>(newer_.ends.size() - 1)};
  }

  // Valid until the next add().
  std::optional<std::string_view> find(TextId id) const {
    for (const Generation* generation : {&newer_, &older_}) {
      const std::uint32_t at = raw(id) - generation->first_id;
      if (at >= generation->ends.size()) continue;
      const std::uint32_t start = at == 0 ? 0 : generation->ends[at - 1];
      return std::string_view(generation->bytes).substr(start, generation->ends[at] - start);
    }
    return std::nullopt;
  }

 private:
  static constexpr std::size_t kGenerationBytes = 2 << 20;

  struct Generation {
    std::uint32_t first_id = 1;
    std::string bytes;
    std::vector<std::uint32_t> ends;
  };

  Generation newer_;
  Generation older_;
};

}  // namespace tickline::record

#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tickline::analysis {

// Appends the text with Unicode's full case folding. Bytes that are not UTF-8 stay as they are.
void append_folded(std::string_view text, std::string& target);
std::string folded(std::string_view text);

// Matches text that holds the pattern anywhere, whatever the case. `*` stands for any run of
// characters; nothing else is special.
class Pattern {
 public:
  explicit Pattern(std::string_view pattern);

  bool matches(std::string_view text) const;
  bool matches_folded(std::string_view text) const;

 private:
  std::vector<std::string> pieces_;  // Folded, and none empty.
};

}  // namespace tickline::analysis

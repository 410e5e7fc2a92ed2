#include "fuzz/target.hpp"

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "model/error.hpp"

namespace tickline::fuzz {
namespace {

constexpr std::string_view kSeparator = "\xf7|\xf7";

}  // namespace

bool try_input(std::string_view input) {
  try {
    return parse(input);
  } catch (const Error& error) {
    require(std::strchr(error.what(), '\n') == nullptr, "an error has several lines");
    return false;
  }
}

void require(bool holds, const char* otherwise) {
  if (holds) return;
  std::fprintf(stderr, "fault: %s\n", otherwise);
  std::abort();
}

std::vector<std::string_view> split(std::string_view input) {
  std::vector<std::string_view> pieces;
  for (std::size_t end = 0; (end = input.find(kSeparator)) != std::string_view::npos;) {
    pieces.push_back(input.substr(0, end));
    input.remove_prefix(end + kSeparator.size());
  }
  pieces.push_back(input);
  return pieces;
}

std::string join(const Pieces& pieces) {
  std::string input;
  for (const std::string& piece : pieces) {
    if (&piece != &pieces.front()) input += kSeparator;
    input += piece;
  }
  return input;
}

}  // namespace tickline::fuzz

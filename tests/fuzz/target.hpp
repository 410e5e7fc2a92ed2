#pragma once

// Each file of targets/ defines parse() and seeds(), and becomes a program.

#include <string>
#include <string_view>
#include <vector>

namespace tickline::fuzz {

using Pieces = std::vector<std::string>;

// Returns whether the input had no damage. It may throw an Error, and nothing else.
bool parse(std::string_view input);
// Inputs without damage, which between them use every part of the format.
std::vector<std::string> seeds();

// Calls parse(), and takes an Error of one line as a refusal.
bool try_input(std::string_view input);
// Aborts unless it holds.
void require(bool holds, const char* otherwise);

// An input is cut at a separator and not by sizes, so that a mutation can make one piece longer.
std::vector<std::string_view> split(std::string_view input);
std::string join(const Pieces& pieces);

template <typename Value>
std::string bytes_of(const Value& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

}  // namespace tickline::fuzz

#pragma once

#include <sstream>
#include <string>
#include <vector>

#include "support/memory_sink.hpp"
#include "support/paths.hpp"

namespace tickline::test {

using Words = std::vector<std::string>;

// The command line of programs/late.c, from steps with spaces between them.
inline Words late(const std::string& steps, const std::string& program = "late") {
  Words words{binary_path("test_programs/" + program)};
  std::istringstream text(steps);
  for (std::string step; text >> step;) words.push_back(step);
  return words;
}

// Each zone as "name", behind a dot for each level of depth, with "!" if it is unfinished.
inline Words zone_outline(const MemorySink& sink) {
  Words lines;
  for (const MemorySink::Zone& zone : sink.zones)
    lines.push_back(std::string(zone.depth, '.') + zone.name + (zone.finished ? "" : "!"));
  return lines;
}

inline Words warning_codes(const MemorySink& sink) {
  Words codes;
  for (const auto& [code, warning] : sink.warnings) codes.push_back(code);
  return codes;
}

}  // namespace tickline::test

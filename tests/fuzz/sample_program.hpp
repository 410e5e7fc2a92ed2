#pragma once

// What a small program would write, before a transport carries it.

#include <cstdint>
#include <string>
#include <vector>

#include "wire/records.h"

namespace tickline::fuzz {

struct SampleDefinition {
  std::uint32_t id = 0;
  TlDefinition header{};  // Without the sizes.
  std::string name;
};

// Ids are this far apart, which leaves room for a name and a stat's state.
inline constexpr std::uint32_t kSampleDefinitionUnits = 10;

std::vector<SampleDefinition> sample_definitions();
// The values of TlSegmentHeader::groups.
std::uint32_t sample_group_switch();
// Each holds one family of records, and together they have every type. Their ticks start at 0.
std::vector<std::vector<std::uint64_t>> sample_chunks();

}  // namespace tickline::fuzz

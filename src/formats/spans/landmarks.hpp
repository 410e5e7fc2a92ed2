#pragma once

// The keys that give OTLP and Jaeger documents their structure. Both formats keep the keys of
// users' attributes in values, so these can be recognised even where the JSON around them is
// broken.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace tickline::formats::spans {

enum class Landmark : std::uint8_t {
  kResourceList,
  kOtherSignal,  // A list of logs or metrics in place of that.
  kResource,
  kScopeList,
  kScope,  // Or Jaeger's processes.
  kSpanList,
};

struct FoundLandmark {
  Landmark landmark;
  std::size_t bytes;  // Up to the bracket that opens its value.
};

// The text starts after the opening quote of what may be a key.
std::optional<FoundLandmark> landmark_at(std::string_view text);

// Whether a whole object holds a part of a group, which no span or head does. Such an object is
// the next line after one that was cut, or has swallowed what follows it for want of a bracket.
bool holds_group(std::string_view object);

}  // namespace tickline::formats::spans

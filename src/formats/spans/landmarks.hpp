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

bool looks_like_span(std::string_view object);

// What an object that seems whole has taken in for want of a bracket, though no span or head holds
// it.
enum class Swallowed : std::uint8_t {
  kNothing,
  kSpan,   // It is a span that lost the end of its last list, and holds the next.
  kGroup,  // A part of one. The object may also be the next line after one that was cut.
};

Swallowed swallowed_by(std::string_view object);

}  // namespace tickline::formats::spans

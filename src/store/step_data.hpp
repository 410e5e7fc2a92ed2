#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <string_view>

#include "model/events.hpp"
#include "model/steps.hpp"

namespace tickline::store {

// Equal texts have equal hashes, in every capture that one process reads.
struct HashedText {
  std::string_view text;
  std::uint64_t hash = 0;
};

struct StepAttribute {
  enum class Type : std::uint8_t { kInteger = 0, kReal = 1, kBoolean = 2, kText = 3 };

  const HashedText* key = nullptr;
  const HashedText* text = nullptr;  // Set for kText only.
  // The integer, 0 or 1, the bits of the real, or the hash of the text. With the type, it tells
  // values apart.
  std::int64_t bits = 0;
  Type type = Type::kInteger;

  double real() const { return std::bit_cast<double>(bits); }
  Attribute plain() const {
    if (type == Type::kText) return {key->text, text->text};
    if (type == Type::kReal) return {key->text, real()};
    if (type == Type::kBoolean) return {key->text, bits != 0};
    return {key->text, bits};
  }
};

// Its times are on its own clock. Its track and site are valid in the catalog of its capture.
struct StoredStep : Step {
  std::uint32_t capture = 0;    // The position of its reader among those that are read together.
  std::int64_t span_index = 0;  // Of the span that shows it on the timeline.
  std::span<const StepAttribute> attributes;  // No key repeats.
};

}  // namespace tickline::store

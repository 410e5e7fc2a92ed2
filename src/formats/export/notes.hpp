#pragma once

// What a format has no field for travels in attributes whose keys start with "tickline.". Other
// tools show them, and our importers take them back. docs/exporting.md lists them.

#include <algorithm>
#include <optional>
#include <string_view>
#include <vector>

#include "model/events.hpp"

namespace tickline::formats {

// A user's own key that starts with it gets it once more.
inline constexpr std::string_view kNotePrefix = "tickline.";

// The notes of one event. They last as long as the texts of its attributes.
class Notes {
 public:
  // Leaves the user's attributes.
  void take_from(std::vector<Attribute>& attributes) {
    notes_.clear();
    std::size_t kept = 0;
    for (Attribute& attribute : attributes) {
      if (attribute.key.starts_with(kNotePrefix)) [[unlikely]] {
        attribute.key.remove_prefix(kNotePrefix.size());
        if (!attribute.key.starts_with(kNotePrefix)) {
          notes_.push_back(attribute);
          continue;
        }
      }
      if (&attributes[kept++] != &attribute) attributes[kept - 1] = attribute;
    }
    attributes.resize(kept);
  }

  bool empty() const { return notes_.empty(); }

  template <typename Value>
  std::optional<Value> get(std::string_view key) const {
    for (const Attribute& note : notes_) {
      const auto* value = std::get_if<Value>(&note.value);
      if (value != nullptr && note.key == key) return *value;
    }
    return std::nullopt;
  }
  std::string_view text(std::string_view key) const {
    return get<std::string_view>(key).value_or("");
  }
  bool is_set(std::string_view key) const { return get<bool>(key).value_or(false); }
  // From 0 to kMaxTime, and 0 if it is missing.
  std::int64_t amount(std::string_view key) const {
    return std::clamp<std::int64_t>(get<std::int64_t>(key).value_or(0), 0, kMaxTime);
  }
  // The enumerator, up to `last`, whose name the note is.
  template <typename Enum>
  std::optional<Enum> word(std::string_view key, Enum last, const char* (*name_of)(Enum)) const {
    const std::string_view given = text(key);
    for (int number = 0; !given.empty() && number <= raw(last); ++number) {
      if (given == name_of(static_cast<Enum>(number))) return static_cast<Enum>(number);
    }
    return std::nullopt;
  }

 private:
  std::vector<Attribute> notes_;
};

}  // namespace tickline::formats

#pragma once

// A JSON object whose members can be read in any order, with numbers as they are written.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

namespace tickline::formats {

// The nodes of a tree lie in one array, each followed by those inside it. What is missing reads as
// null, and null has no children, so a path can be followed without checking each step.
struct JsonNode {
  // A word is a number, true, false, or something like NaN.
  enum class Type : std::uint8_t { kNull, kWord, kString, kArray, kObject };

  class Iterator {
   public:
    explicit Iterator(const JsonNode* node) : node_(node) {}
    const JsonNode& operator*() const { return *node_; }
    void operator++() { node_ += node_->node_count; }
    bool operator==(const Iterator&) const = default;

   private:
    const JsonNode* node_;
  };

  std::string_view key;
  std::string_view text;         // Of a word or a string.
  std::uint32_t node_count = 1;  // With itself.
  Type type = Type::kNull;

  bool is_null() const { return type == Type::kNull; }
  bool is_structure() const { return type >= Type::kArray; }

  // Over its children.
  Iterator begin() const { return Iterator(this + 1); }
  Iterator end() const { return Iterator(this + node_count); }

  const JsonNode& operator[](std::string_view name) const { return member(name, name); }
  // The first member with either name.
  const JsonNode& member(std::string_view name, std::string_view other_name) const;
};

inline constexpr JsonNode kNullJson{};

inline const JsonNode& JsonNode::member(std::string_view name, std::string_view other_name) const {
  for (const JsonNode& child : *this) {
    if (child.key == name || child.key == other_name) return child;
  }
  return kNullJson;
}

class JsonTree {
 public:
  // This many bytes after the JSON must be readable.
  static constexpr std::size_t kPaddingBytes = 64;
  // Values beyond these limits are left out.
  static constexpr int kMaxDepth = 128;
  static constexpr std::size_t kMaxNodes = 1U << 19;

  struct Result {
    const JsonNode* root = nullptr;  // None if the object is not valid.
    bool was_repaired = false;       // By repair_json_strings().
    bool was_pruned = false;
  };

  JsonTree();
  ~JsonTree();

  // The nodes last until the next call, and no longer than the JSON.
  Result parse(std::string_view object);

 private:
  class Builder;
  std::unique_ptr<Builder> builder_;
};

}  // namespace tickline::formats

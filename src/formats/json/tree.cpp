#include "formats/json/tree.hpp"

#include <string>
#include <vector>

#include "formats/json/repair.hpp"
#include "formats/json/tokens.hpp"

namespace tickline::formats {

static_assert(JsonTree::kPaddingBytes >= simdjson::SIMDJSON_PADDING);

class JsonTree::Builder {
 public:
  Result build(std::string_view text) {
    nodes_.assign(1, {.type = JsonNode::Type::kObject});
    was_pruned_ = false;
    try {
      json::document document =
          parser_.iterate(text.data(), text.size(), text.size() + kPaddingBytes);
      add_members(document.get_object(), 1);
    } catch (const simdjson::simdjson_error&) {
      return {};
    }
    nodes_[0].node_count = static_cast<std::uint32_t>(nodes_.size());
    return {.root = nodes_.data(), .was_pruned = was_pruned_};
  }

  Result build_repaired(std::string_view text) {
    repaired_ = repair_json_strings(text);
    if (repaired_ == text) return {};
    const std::size_t bytes = repaired_.size();
    repaired_.append(kPaddingBytes, ' ');
    Result result = build({repaired_.data(), bytes});
    result.was_repaired = result.root != nullptr;
    return result;
  }

 private:
  void add_members(json::object object, int depth) {
    for (json::field field : object) {
      const std::string_view key = key_of(field);
      add(key, field.value(), depth);
    }
  }

  void add_items(json::array array, int depth) {
    for (json::value item : array) add({}, item, depth);
  }

  [[gnu::always_inline]] void add(std::string_view key, json::value& value, int depth) {
    const std::size_t index = nodes_.size();
    if (index == kMaxNodes || depth > kMaxDepth) {
      was_pruned_ = true;
      return;
    }
    const std::string_view token = token_of(value);
    JsonNode& node = nodes_.emplace_back();
    node.key = key;
    if (token[0] == '"') {
      node.type = JsonNode::Type::kString;
      node.text = string_of(value, token);
    } else if (token[0] == '{') {
      node.type = JsonNode::Type::kObject;
      add_members(value.get_object(), depth + 1);
    } else if (token[0] == '[') {
      node.type = JsonNode::Type::kArray;
      add_items(value.get_array(), depth + 1);
    } else if (token != "null") {
      node.type = JsonNode::Type::kWord;
      node.text = token;
    }
    nodes_[index].node_count = static_cast<std::uint32_t>(nodes_.size() - index);
  }

  json::parser parser_;
  std::vector<JsonNode> nodes_;
  std::string repaired_;
  bool was_pruned_ = false;
};

JsonTree::JsonTree() : builder_(std::make_unique<Builder>()) {}

JsonTree::~JsonTree() = default;

JsonTree::Result JsonTree::parse(std::string_view object) {
  const Result result = builder_->build(object);
  return result.root != nullptr ? result : builder_->build_repaired(object);
}

}  // namespace tickline::formats

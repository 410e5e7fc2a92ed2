#include "formats/chrome/fields.hpp"

#include <charconv>
#include <cmath>
#include <string>

#include "formats/chrome/limits.hpp"
#include "formats/json/tokens.hpp"
#include "formats/sort/packed_attributes.hpp"
#include "model/utf8.hpp"

namespace tickline::formats::chrome {
namespace {

static_assert(FieldReader::kPaddingBytes >= simdjson::SIMDJSON_PADDING);

bool is_true(Field field) {
  return field == "true" || field == "1";
}

bool is_structure(std::string_view token) {
  return token[0] == '{' || token[0] == '[';
}

Field field_of(json::value& value) {
  const std::string_view token = token_of(value);
  if (token[0] == '"') return string_of(value, token);
  if (is_structure(token) || token == "null") return {};
  return token;
}

}  // namespace

class FieldReader::Parser {
 public:
  // Unless all of it is inlined, simdjson's iterators are copied through memory, which is slow.
  [[gnu::flatten]] const Fields* read(std::string_view text) {
    json::document document;
    if (parser_.iterate(text.data(), text.size(), text.size() + kPaddingBytes).get(document) !=
        simdjson::SUCCESS) {
      return nullptr;
    }
    fields_ = no_fields_;
    args_.clear();
    args_count_ = 0;
    try {
      for (json::field field : document.get_object()) {
        fields_.is_empty = false;
        const std::string_view key = key_of(field);
        json::value& value = field.value();
        read_field(key, value);
      }
    } catch (const simdjson::simdjson_error&) {
      return nullptr;
    }
    fields_.args = args_;
    return &fields_;
  }

 private:
  void read_field(std::string_view key, json::value& value) {
    if (Field* field = field_named(key)) {
      *field = field_of(value);
      if (!is_present(*field) && (field == &fields_.pid || field == &fields_.tid)) {
        fields_.has_structured_thread |= is_structure(token_of(value));
      }
    } else {
      read_other_field(key, value);
    }
  }

  Field* field_named(std::string_view key) {
    if (key == "ph") return &fields_.ph;
    if (key == "ts") return &fields_.ts;
    if (key == "pid") return &fields_.pid;
    if (key == "tid") return &fields_.tid;
    if (key == "dur") return &fields_.dur;
    if (key == "cat") return &fields_.cat;
    if (key == "name") return &fields_.name;
    if (key == "id") return &fields_.id;
    if (key == "scope") return &fields_.scope;
    if (key == "bind_id") return &fields_.bind_id;
    return nullptr;
  }

  void read_other_field(std::string_view key, json::value& value) {
    if (key == "args") read_args(value);
    if (key == "id2") read_id2(value);
    if (key == "s") fields_.is_global = field_of(value) == "g";
    if (key == "bp") fields_.binds_enclosing = field_of(value) == "e";
    if (key == "flow_in") fields_.flow_in = is_true(field_of(value));
    if (key == "flow_out") fields_.flow_out = is_true(field_of(value));
  }

  void read_id2(json::value& value) {
    if (token_of(value)[0] != '{') return;
    for (json::field field : value.get_object()) {
      const std::string_view key = key_of(field);
      json::value& id = field.value();
      if (key == "local") fields_.local_id = field_of(id);
      if (key == "global") fields_.id = field_of(id);
    }
  }

  void read_args(json::value& value) {
    const std::string_view token = token_of(value);
    if (token == "null") return;
    flatten(token[0] == '{' ? "" : "args", value, 0);
  }

  void flatten(std::string_view key, json::value& value, int depth) {
    const std::string_view token = token_of(value);
    if (key.size() > kMaxArgsKeyBytes || (is_structure(token) && depth == kMaxArgsDepth)) {
      fields_.has_huge_args = true;
    } else if (token[0] == '"') {
      add_text(key, string_of(value, token));
    } else if (token[0] == '{') {
      flatten_object(key, value, depth);
    } else if (token[0] == '[') {
      flatten_array(key, value, depth);
    } else {
      add_word(key, token);
    }
  }

  void flatten_object(std::string_view key, json::value& value, int depth) {
    bool is_empty = true;
    for (json::field field : value.get_object()) {
      is_empty = false;
      std::string_view inner_key = key_of(field);
      if (depth > 0) {
        inner_key = inner_key.substr(0, kMaxArgsKeyBytes);
        inner_key = keys_[depth].assign(key).append(".").append(inner_key);
      }
      json::value& member = field.value();
      flatten(inner_key, member, depth + 1);
    }
    if (is_empty && depth > 0) add_text(key, "{}");
  }

  void flatten_array(std::string_view key, json::value& value, int depth) {
    std::size_t index = 0;
    for (json::value item : value.get_array()) {
      keys_[depth].assign(key).append("[").append(std::to_string(index++)).append("]");
      flatten(keys_[depth], item, depth + 1);
    }
    if (index == 0 && depth > 0) add_text(key, "[]");
  }

  // What neither an integer nor a double can hold stays text: null, NaN, 2^64 - 1.
  void add_word(std::string_view key, std::string_view word) {
    const char* end = word.data() + word.size();
    std::int64_t integer = 0;
    if (const auto parsed = std::from_chars(word.data(), end, integer); parsed.ptr == end) {
      return parsed.ec == std::errc{} ? add(key, integer) : add_text(key, word);
    }
    if (word == "true" || word == "false") return add(key, word == "true");
    double real = 0;
    const auto parsed = std::from_chars(word.data(), end, real);
    if (parsed.ptr == end && parsed.ec == std::errc{} && std::isfinite(real)) return add(key, real);
    add_text(key, word);
  }

  void add_text(std::string_view key, std::string_view text) {
    if (text.size() > kMaxTextBytes) {
      fields_.has_long_text = true;
      text = utf8_prefix(text, kMaxTextBytes);
    }
    add(key, text);
  }

  template <typename Value>
  void add(std::string_view key, Value value) {
    if (args_count_ == kMaxArgsCount || args_.size() > kMaxArgsBytes) {
      fields_.has_huge_args = true;
      return;
    }
    ++args_count_;
    pack_attribute(args_, key, value);
  }

  json::parser parser_;
  const Fields no_fields_{};  // Copying it is faster than the way GCC clears so large a struct.
  Fields fields_;
  std::string args_;
  std::size_t args_count_ = 0;
  std::string keys_[kMaxArgsDepth];  // The flattened key at each depth.
};

FieldReader::FieldReader() : parser_(std::make_unique<Parser>()) {}

FieldReader::~FieldReader() = default;

const Fields* FieldReader::read(std::string_view json) {
  return parser_->read(json);
}

}  // namespace tickline::formats::chrome

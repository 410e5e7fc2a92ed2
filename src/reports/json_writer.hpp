#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "model/events.hpp"

namespace tickline::reports {

// Builds JSON text in order, so that a million rows need no tree in memory. Inside an object each
// value follows a key().
class JsonWriter {
 public:
  JsonWriter& begin_object() { return open('{'); }
  JsonWriter& end_object() { return close('}'); }
  JsonWriter& begin_array() { return open('['); }
  JsonWriter& end_array() { return close(']'); }
  JsonWriter& key(std::string_view name);

  JsonWriter& value(std::string_view text);
  JsonWriter& value(const char* text) { return value(std::string_view(text)); }
  JsonWriter& value(bool truth) { return raw_value(truth ? "true" : "false"); }
  // JSON has no infinities and no NaN: they become null.
  JsonWriter& value(double number);
  JsonWriter& value(std::int64_t number);
  JsonWriter& value(std::nullptr_t) { return raw_value("null"); }
  template <typename Value>
  JsonWriter& value(Value number) requires std::is_integral_v<Value> || std::is_enum_v<Value> {
    return value(static_cast<std::int64_t>(number));
  }
  template <typename Value>
  JsonWriter& value(const std::optional<Value>& maybe) {
    return maybe ? value(*maybe) : value(nullptr);
  }

  template <typename Value>
  JsonWriter& field(std::string_view name, const Value& content) {
    return key(name).value(content);
  }
  // A field that holds an object for each item, whose fields write_fields(item) writes.
  template <typename Items, typename WriteFields>
  JsonWriter& objects(std::string_view name, const Items& items, WriteFields write_fields) {
    key(name).begin_array();
    for (const auto& item : items) {
      begin_object();
      write_fields(item);
      end_object();
    }
    return end_array();
  }
  JsonWriter& warnings(const std::vector<Warning>& all);

  // Ends with a newline.
  std::string take() { return std::move(text_ += '\n'); }

 private:
  JsonWriter& open(char bracket);
  JsonWriter& close(char bracket);
  JsonWriter& raw_value(std::string_view json);

  std::string text_;
  bool needs_comma_ = false;
};

}  // namespace tickline::reports

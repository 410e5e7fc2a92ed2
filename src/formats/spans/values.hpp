#pragma once

// Ids, times and attributes, in all the spellings that writers of both formats use.

#include <optional>
#include <string>
#include <string_view>

#include "formats/json/tree.hpp"
#include "model/steps.hpp"

namespace tickline::formats::spans {

// From hex, of which leading zeros may be missing, or base64. An empty text gives 0.
std::optional<TraceId> read_trace_id(std::string_view text);
std::optional<StepId> read_span_id(std::string_view text);

// A string or a number that counts units of 10^scale ns. Returns nothing if it is negative.
std::optional<Nanos> read_time(const JsonNode& node, int scale);

// Appends the value as compact JSON.
void append_json(std::string& out, const JsonNode& node);
void append_json_string(std::string& out, std::string_view text);

// Gathers attributes in the form of packed_attributes.hpp, up to the limits.
class AttributeList {
 public:
  void clear();

  void add_text(std::string_view key, std::string_view text);
  void add_boolean(std::string_view key, bool value);
  // These two keep as text what their type cannot hold: 2^64 - 1, NaN.
  void add_number(std::string_view key, std::string_view text);
  void add_real(std::string_view key, std::string_view text);
  // Of the type that the JSON has. A structure becomes text, and null an empty one.
  void add_json(std::string_view key, const JsonNode& value);

  std::string_view packed() const { return packed_; }
  bool has_database_key() const { return has_database_key_; }
  bool was_cut() const { return was_cut_; }

 private:
  template <typename Value>
  void add(std::string_view key, Value value);

  std::string packed_;
  std::size_t count_ = 0;
  bool has_database_key_ = false;
  bool was_cut_ = false;
};

}  // namespace tickline::formats::spans

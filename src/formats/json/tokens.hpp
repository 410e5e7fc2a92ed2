#pragma once

#include <simdjson.h>

#include <string_view>

#include "formats/json/scan.hpp"

namespace tickline::formats {

namespace json = simdjson::ondemand;

// Values are taken as raw tokens. That keeps every digit of a number, lets NaN through, and spares
// copying the strings that have no escapes.
inline std::string_view token_of(json::value& value) {
  std::string_view token = value.raw_json_token();
  while (!token.empty() && is_json_space(token.back())) token.remove_suffix(1);
  if (token.size() < 2 && token.find_first_not_of(",:}]") == std::string_view::npos) {
    throw simdjson::simdjson_error(simdjson::TAPE_ERROR);
  }
  return token;
}

inline std::string_view string_of(json::value& value, std::string_view token) {
  if (token.find('\\') != std::string_view::npos) return value.get_string();
  return token.substr(1, token.size() - 2);
}

inline std::string_view key_of(json::field& field) {
  const char* start = field.key().raw();
  const char* end = start;
  while (*end != '"' && *end != '\\') ++end;
  if (*end == '\\') return field.unescaped_key();
  return {start, end};
}

}  // namespace tickline::formats

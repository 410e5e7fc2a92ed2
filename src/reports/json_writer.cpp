#include "reports/json_writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

namespace tickline::reports {

JsonWriter& JsonWriter::key(std::string_view name) {
  value(name);
  text_ += ':';
  needs_comma_ = false;
  return *this;
}

JsonWriter& JsonWriter::value(std::string_view text) {
  const bool plain = std::all_of(text.begin(), text.end(), [](unsigned char character) {
    return character >= ' ' && character < 0x7f && character != '"' && character != '\\';
  });
  if (plain) {
    raw_value("\"").text_.append(text) += '"';
    return *this;
  }
  // All in ASCII, so that no control character of any kind reaches a terminal.
  return raw_value(
      nlohmann::json(text).dump(-1, ' ', true, nlohmann::json::error_handler_t::replace));
}

JsonWriter& JsonWriter::value(double number) {
  return std::isfinite(number) ? raw_value(fmt::format("{}", number)) : value(nullptr);
}

JsonWriter& JsonWriter::value(std::int64_t number) {
  return raw_value(std::to_string(number));
}

JsonWriter& JsonWriter::warnings(const std::vector<Warning>& all) {
  return objects("warnings", all, [this](const Warning& warning) {
    field("code", warning.code).field("message", warning.message).field("count", warning.count);
  });
}

JsonWriter& JsonWriter::open(char bracket) {
  raw_value({&bracket, 1});
  needs_comma_ = false;
  return *this;
}

JsonWriter& JsonWriter::close(char bracket) {
  text_ += bracket;
  needs_comma_ = true;
  return *this;
}

JsonWriter& JsonWriter::raw_value(std::string_view json) {
  if (needs_comma_) text_ += ',';
  text_ += json;
  needs_comma_ = true;
  return *this;
}

}  // namespace tickline::reports

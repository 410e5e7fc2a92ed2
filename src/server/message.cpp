#include "server/message.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "model/parse.hpp"
#include "reports/json_writer.hpp"

namespace tickline::server {
namespace {

std::string decode(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '%') {
      plain += text[at] == '+' ? ' ' : text[at];
      continue;
    }
    const std::string_view digits = text.substr(at + 1, 2);
    const auto byte = parse_number<unsigned char>(digits, 16);
    if (digits.size() != 2 || !byte) {
      throw HttpError(400, fmt::format("'{}' has a bad % escape; write % itself as %25", text));
    }
    plain += static_cast<char>(*byte);
    at += 2;
  }
  return plain;
}

std::string encode(std::string_view text) {
  std::string escaped;
  for (const char character : text) {
    const auto byte = static_cast<unsigned char>(character);
    escaped += std::isalnum(byte) != 0 ? std::string(1, character) : fmt::format("%{:02X}", byte);
  }
  return escaped;
}

}  // namespace

std::string_view Request::header(std::string_view name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? std::string_view() : found->second;
}

Reply error_reply(int status, std::string_view cause) {
  reports::JsonWriter json;
  return {status, kJsonType, json.begin_object().field("error", cause).end_object().take()};
}

Fields parse_query(std::string_view query) {
  Fields parameters;
  while (!query.empty()) {
    const std::string_view pair = query.substr(0, query.find('&'));
    query.remove_prefix(std::min(pair.size() + 1, query.size()));
    if (pair.empty()) continue;
    const std::string_view name = pair.substr(0, pair.find('='));
    parameters.emplace_back(decode(name),
                            decode(pair.substr(std::min(name.size() + 1, pair.size()))));
  }
  return parameters;
}

std::string format_query(const Fields& parameters) {
  std::string query;
  for (const auto& [name, value] : parameters) {
    query += fmt::format("{}{}={}", query.empty() ? "" : "&", encode(name), encode(value));
  }
  return query;
}

}  // namespace tickline::server

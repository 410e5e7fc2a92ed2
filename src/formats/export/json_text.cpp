#include "formats/export/json_text.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "formats/export/notes.hpp"
#include "model/utf8.hpp"
#include "model/words.hpp"

namespace tickline::formats {
namespace {

bool is_plain(char byte) {
  return byte >= ' ' && byte < 0x7f && byte != '"' && byte != '\\';
}

// Returns how many bytes it took.
std::size_t append_special(std::string& out, std::string_view text) {
  const std::size_t size = utf8_character_bytes(text);
  const auto first = static_cast<unsigned char>(text[0]);
  const auto escape = [&](unsigned code) {
    fmt::format_to(std::back_inserter(out), "\\u{:04x}", code);
  };
  if (size == 0) {
    escape(0xfffd);
  } else if (first == '"' || first == '\\') {
    out.append(1, '\\') += text[0];
  } else if (size == 1) {
    escape(first);
  } else if (first == 0xc2 && static_cast<unsigned char>(text[1]) < 0xa0) {
    escape(static_cast<unsigned char>(text[1]));
  } else if (text.starts_with("\u2028") || text.starts_with("\u2029")) {
    escape(text.starts_with("\u2028") ? 0x2028 : 0x2029);
  } else {
    out.append(text.substr(0, size));
  }
  return std::max<std::size_t>(size, 1);
}

void append_escaped(std::string& out, std::string_view text) {
  while (!text.empty()) {
    const std::size_t plain = std::ranges::find_if_not(text, is_plain) - text.begin();
    out.append(text.substr(0, plain));
    text.remove_prefix(plain);
    if (!text.empty()) text.remove_prefix(append_special(out, text));
  }
}

}  // namespace

void append_quoted(std::string& out, std::string_view text) {
  out += '"';
  append_escaped(out, text);
  out += '"';
}

void append_real(std::string& out, double number) {
  if (!std::isfinite(number)) {
    return append_quoted(out, std::isnan(number) ? "NaN" : number > 0 ? "Infinity" : "-Infinity");
  }
  char digits[32];
  const std::string_view text(digits, std::to_chars(digits, std::end(digits), number).ptr - digits);
  out += text;
  if (text.find_first_of(".e") == std::string_view::npos) out += ".0";
}

void AttributeText::add_users(std::span<const Attribute> attributes) {
  for (const Attribute& attribute : attributes) {
    write(attribute.key.starts_with(kNotePrefix) ? kNotePrefix : "", attribute);
  }
}

void AttributeText::note_site(const Site& site) {
  note_unless_empty("path", site.path);
  note_unless_empty("group", site.group);
  if (site.role == SiteRole::kIdle || site.role == SiteRole::kStall) {
    note_unless_empty("role", role_name(site.role));
  }
}

void AttributeText::note(const Attribute& attribute) {
  write(kNotePrefix, attribute);
}

void AttributeText::write(std::string_view prefix, const Attribute& attribute) {
  static constexpr std::array<std::string_view, 4> kOtlpTypes{
      R"(,"value":{"intValue":")", R"(,"value":{"doubleValue":)", R"(,"value":{"boolValue":)",
      R"(,"value":{"stringValue":)"};
  const bool is_otlp = style_ == Style::kOtlp;
  if (out_.back() != '{' && out_.back() != '[') out_ += ',';
  out_.append(is_otlp ? R"({"key":")" : "\"").append(prefix);
  append_escaped(out_, attribute.key);
  out_.append(1, '"').append(is_otlp ? kOtlpTypes.at(attribute.value.index()) : ":");
  if (const auto* integer = std::get_if<std::int64_t>(&attribute.value)) {
    append_integer(out_, *integer);
    if (is_otlp) out_ += '"';
  } else if (const auto* real = std::get_if<double>(&attribute.value)) {
    append_real(out_, *real);
  } else if (const auto* truth = std::get_if<bool>(&attribute.value)) {
    out_ += *truth ? "true" : "false";
  } else {
    append_quoted(out_, std::get<std::string_view>(attribute.value));
  }
  if (is_otlp) out_ += "}}";
}

}  // namespace tickline::formats

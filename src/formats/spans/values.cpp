#include "formats/spans/values.hpp"

#include <array>
#include <cmath>

#include "formats/json/decimal.hpp"
#include "formats/sort/packed_attributes.hpp"
#include "formats/spans/limits.hpp"
#include "model/parse.hpp"
#include "model/utf8.hpp"

namespace tickline::formats::spans {
namespace {

using Digits = std::array<std::int8_t, 256>;

constexpr Digits digits_of(std::string_view alphabet, std::string_view other_alphabet) {
  Digits digits{};
  digits.fill(-1);
  for (std::size_t i = 0; i < alphabet.size(); ++i) {
    digits[static_cast<unsigned char>(alphabet[i])] = static_cast<std::int8_t>(i);
    digits[static_cast<unsigned char>(other_alphabet[i])] = static_cast<std::int8_t>(i);
  }
  return digits;
}

constexpr Digits kHex = digits_of("0123456789abcdef", "0123456789ABCDEF");
constexpr Digits kBase64 =
    digits_of("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/",
              "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_");

// The last digit has `spare_bits` that are not part of the number.
std::optional<__uint128_t> decode(std::string_view text, const Digits& digits, int digit_bits,
                                  int spare_bits) {
  __uint128_t value = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::int8_t digit = digits[static_cast<unsigned char>(text[i])];
    if (digit < 0) return std::nullopt;
    const int dropped = i + 1 == text.size() ? spare_bits : 0;
    value = value << (digit_bits - dropped) | static_cast<std::uint8_t>(digit) >> dropped;
  }
  return value;
}

std::optional<__uint128_t> read_id(std::string_view text, std::size_t max_bytes) {
  if (text.size() <= 2 * max_bytes) {
    if (const auto value = decode(text, kHex, 4, 0)) return value;
  }
  while (text.ends_with('=')) text.remove_suffix(1);
  if (text.size() == 11) return decode(text, kBase64, 6, 2);
  if (text.size() == 22 && max_bytes == 16) return decode(text, kBase64, 6, 4);
  return std::nullopt;
}

}  // namespace

std::optional<TraceId> read_trace_id(std::string_view text) {
  const auto id = read_id(text, sizeof(TraceId));
  if (!id) return std::nullopt;
  return TraceId{static_cast<std::uint64_t>(*id >> 64), static_cast<std::uint64_t>(*id)};
}

std::optional<StepId> read_span_id(std::string_view text) {
  const auto id = read_id(text, sizeof(StepId));
  if (!id) return std::nullopt;
  return static_cast<StepId>(*id);
}

std::optional<Nanos> read_time(const JsonNode& node, int scale) {
  const Nanos time_ns = parse_scaled_decimal(node.text, scale);
  return time_ns < 0 ? std::nullopt : std::optional(time_ns);
}

void append_json_string(std::string& out, std::string_view text) {
  out += '"';
  for (const char byte : text) {
    if (static_cast<unsigned char>(byte) < 0x20) {
      out.append(byte < 0x10 ? "\\u000" : "\\u001") += "0123456789abcdef"[byte & 0xf];
      continue;
    }
    if (byte == '"' || byte == '\\') out += '\\';
    out += byte;
  }
  out += '"';
}

void append_json(std::string& out, const JsonNode& node) {
  if (node.type == JsonNode::Type::kString) return append_json_string(out, node.text);
  if (!node.is_structure()) {
    out += node.is_null() ? "null" : node.text;
    return;
  }
  const bool is_object = node.type == JsonNode::Type::kObject;
  out += is_object ? '{' : '[';
  for (const JsonNode& child : node) {
    if (&child != &*node.begin()) out += ',';
    if (is_object) {
      append_json_string(out, child.key);
      out += ':';
    }
    append_json(out, child);
  }
  out += is_object ? '}' : ']';
}

void AttributeList::clear() {
  packed_.clear();
  count_ = 0;
  has_database_key_ = was_cut_ = false;
}

template <typename Value>
void AttributeList::add(std::string_view key, Value value) {
  if (count_ == kMaxAttributeCount || packed_.size() > kMaxAttributeBytes ||
      key.size() > kMaxKeyBytes) {
    was_cut_ = true;
    return;
  }
  ++count_;
  has_database_key_ |= key.starts_with("db.");
  pack_attribute(packed_, key, value);
}

void AttributeList::add_text(std::string_view key, std::string_view text) {
  if (text.size() > kMaxTextBytes) {
    was_cut_ = true;
    text = utf8_prefix(text, kMaxTextBytes);
  }
  add(key, text);
}

void AttributeList::add_boolean(std::string_view key, bool value) {
  add(key, value);
}

void AttributeList::add_number(std::string_view key, std::string_view text) {
  if (const auto integer = parse_number<std::int64_t>(text)) return add(key, *integer);
  // A double would lose digits of a long integer.
  if (text.find_first_of(".eE") == std::string_view::npos) return add_text(key, text);
  add_real(key, text);
}

void AttributeList::add_real(std::string_view key, std::string_view text) {
  const auto real = parse_number<double>(text);
  real&& std::isfinite(*real) ? add(key, *real) : add_text(key, text);
}

void AttributeList::add_json(std::string_view key, const JsonNode& value) {
  if (value.is_structure()) {
    std::string text;
    append_json(text, value);
    add_text(key, text);
  } else if (value.type != JsonNode::Type::kWord) {
    add_text(key, value.text);
  } else if (value.text == "true" || value.text == "false") {
    add(key, value.text == "true");
  } else {
    add_number(key, value.text);
  }
}

}  // namespace tickline::formats::spans

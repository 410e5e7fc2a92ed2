#include "record/decode/deferred_format.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstdio>
#include <cstring>
#include <system_error>

namespace tickline::record {
namespace {

void append_utf8(std::uint32_t code, std::string& out) {
  if (code > 0x10ffff || (code >= 0xd800 && code < 0xe000)) code = 0xfffd;
  if (code < 0x80) {
    out += static_cast<char>(code);
    return;
  }
  int trailing = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  out += static_cast<char>(0xff80 >> trailing | code >> 6 * trailing);
  while (trailing-- > 0) out += static_cast<char>(0x80 | (code >> 6 * trailing & 0x3f));
}

template <typename Integer>
void append_digits(Integer value, int base, std::string& out) {
  std::array<char, 24> digits;
  out.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value, base).ptr);
}

// Gives the word the value that it has in the type of the length modifier.
std::uint64_t narrow(std::uint64_t word, char length, bool is_signed) {
  const int unused_bits = length == 'H' ? 56 : length == 'h' ? 48 : length == 0 ? 32 : 0;
  word <<= unused_bits;
  return is_signed ? static_cast<std::int64_t>(word) >> unused_bits : word >> unused_bits;
}

// The format is put together here, from flags and a letter that the parser has checked.
template <typename Value>
void append_number(const std::string& flags, int width, int precision, std::string_view length,
                   char letter, Value value, std::string& out) {
  const std::string format = ("%" + flags + "*.*").append(length) + letter;
  std::array<char, DeferredFormat::kMaxField + 400> text;  // A double has up to 309 whole digits.
  const int bytes = std::snprintf(text.data(), text.size(), format.c_str(), width,
                                  std::min(precision, DeferredFormat::kMaxField), value);
  out.append(text.data(), std::clamp<std::size_t>(std::max(bytes, 0), 0, text.size() - 1));
}

}  // namespace

std::uint64_t DeferredFormat::take_word() {
  if (words_.empty()) {
    ran_out_ = true;
    return 0;
  }
  const std::uint64_t word = words_.front();
  words_ = words_.subspan(1);
  return word;
}

DeferredFormat::Field DeferredFormat::take_field(const TlConversion& conversion) {
  Field field;
  const std::string_view written_flags(conversion.flags, conversion.flag_count);
  for (const char flag : std::string_view(written_flags.empty() ? "" : "-+ #0")) {
    if (written_flags.find(flag) != std::string_view::npos) field.flags += flag;
  }
  std::int64_t width = std::max(conversion.width, 0);
  if (conversion.width == kTlFieldInArgument) width = static_cast<std::int32_t>(take_word());
  if (width < 0) field.flags.insert(0, 1, '-');
  field.width = static_cast<int>(std::min<std::int64_t>(std::abs(width), kMaxField));
  field.precision = conversion.precision == kTlFieldInArgument
                        ? std::max(static_cast<std::int32_t>(take_word()), -1)
                        : conversion.precision;
  return field;
}

void DeferredFormat::append_string(bool is_wide, int precision, std::string& out) {
  const std::uint64_t word = take_word();
  if ((word & kTlStringIsNull) != 0) {
    if (precision < 0 || precision >= 6) out += "(null)";
    return;
  }
  const std::size_t bytes = word & kTlStringLengthMask;
  if (bytes > words_.size_bytes()) {
    ran_out_ = true;
    return;
  }
  const char* const text = reinterpret_cast<const char*>(words_.data());
  words_ = words_.subspan((bytes + 7) / 8);
  if (!is_wide) out.append(text, bytes);
  const std::size_t start = out.size();
  for (std::size_t at = 0; is_wide && at + 4 <= bytes; at += 4) {
    std::uint32_t code = 0;
    std::memcpy(&code, text + at, sizeof code);
    const std::size_t before = out.size();
    append_utf8(code, out);
    if (precision >= 0 && out.size() - start > static_cast<std::size_t>(precision)) {
      out.resize(before);
      return;
    }
  }
  if ((word & kTlStringWasCut) != 0) {
    out += "…";
    cut_a_string_ = true;
  }
}

void DeferredFormat::append_conversion(const TlConversion& conversion, std::string& out) {
  const Field field = take_field(conversion);
  const char letter = conversion.letter;
  const std::size_t start = out.size();
  switch (letter) {
    case '%':
      out += '%';
      return;
    case 'n':
      return;
    case 's':
      append_string(conversion.type == kTlArgumentWideString, field.precision, out);
      break;
    case 'c':
      if (conversion.length == 'l') {
        append_utf8(static_cast<std::uint32_t>(take_word()), out);
      } else {
        out += static_cast<char>(take_word());
      }
      break;
    case 'p':
      if (const std::uint64_t address = take_word(); address != 0) {
        append_digits(address, 16, out += "0x");
      } else {
        out += "(nil)";
      }
      break;
    case 'm':
      out.append(std::generic_category().message(static_cast<int>(take_word())), 0,
                 static_cast<std::size_t>(field.precision));
      break;
    default:
      if (conversion.type == kTlArgumentDouble || conversion.type == kTlArgumentLongDouble) {
        append_number(field.flags, field.width, field.precision, "", letter,
                      std::bit_cast<double>(take_word()), out);
        return;
      }
      const bool is_signed = letter == 'd' || letter == 'i';
      const auto value = static_cast<long long>(narrow(take_word(), conversion.length, is_signed));
      const bool is_plain = field.flags.empty() && field.precision < 0;
      if (is_plain && (is_signed || (letter == 'u' && value >= 0))) {
        append_digits(value, 10, out);
        break;
      }
      append_number(field.flags, field.width, field.precision, "ll", letter, value, out);
      return;
  }
  const std::size_t bytes = out.size() - start;
  const auto width = static_cast<std::size_t>(field.width);
  if (bytes < width)
    out.insert(field.flags.starts_with('-') ? out.size() : start, width - bytes, ' ');
}

void DeferredFormat::append(std::string_view format, std::string& out) {
  while (!met_unknown_) {
    const std::size_t percent = format.find('%');
    if (percent == std::string_view::npos) break;
    TlConversion conversion;
    const char* const end = format.data() + format.size();
    const char* const rest =
        tl_wire_parse_conversion(format.data() + percent + 1, end, &conversion);
    if (rest != nullptr) argument_count_ += tl_wire_argument_count(&conversion);
    met_unknown_ = rest == nullptr || argument_count_ > kTlMaxArguments;
    if (met_unknown_) break;
    out.append(format.substr(0, percent));
    append_conversion(conversion, out);
    format = {rest, end};
  }
  out.append(format);
}

}  // namespace tickline::record
